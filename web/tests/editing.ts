// Keys, the clipboard, input methods and fingers.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { BLUE, ERROR, LIME, MOVING, RED, STILL, type Tab, asUser, filled, linkTo, patchOf, until } from './rig';

function clipboardOf(tab: Tab): Promise<string> {
  return tab.page.evaluate('navigator.clipboard.readText()');
}

test(
  'a typed change shows',
  asUser(async (user) => {
    const tab = await user.open(linkTo(filled('red')));
    await tab.sees(RED);
    await tab.type(filled('lime'));
    await tab.sees(LIME);
  }),
);

test(
  'an error leaves the scene moving',
  asUser(async (user) => {
    const tab = await user.open(linkTo(MOVING));
    await tab.sees(BLUE);
    await tab.selectCode();
    await tab.page.keyboard.insertText('emitter("a").sise(1);');
    await tab.sees(ERROR, 100);
    await tab.seesMoving(RED);
  }),
);

test(
  'code is copied, cut and pasted',
  asUser(async (user) => {
    const tab = await user.open(linkTo(filled('red')));
    await tab.sees(RED);
    await tab.selectCode();
    await tab.press('Control+x');
    await until('the cut text', async () => (await clipboardOf(tab)) === filled('red'));
    await tab.page.evaluate(`navigator.clipboard.writeText('${filled('blue')}')`);
    await tab.press('Control+v');
    await tab.sees(BLUE);
  }),
);

test(
  'an input method and an on-screen keyboard type',
  asUser(async (user) => {
    const tab = await user.open(linkTo(filled('red')));
    await tab.sees(RED);
    await tab.type('// ab');
    const protocol = await user.context.newCDPSession(tab.page);
    // An on-screen keyboard changes the text field, and sends no key.
    await tab.page.evaluate('document.execCommand("delete")');
    for (const text of ['h', 'ひ', 'ひばな']) {
      await protocol.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
      await tab.frames();
    }
    await protocol.send('Input.insertText', { text: '火花' });
    await tab.frames();
    await tab.press('Control+a');
    await tab.press('Control+c');
    await until('the composed text', async () => (await clipboardOf(tab)) === '// a火花');
  }),
);

test(
  'fingers orbit, pan and pinch',
  asUser(
    async (user) => {
      const tab = await user.open(linkTo(STILL));
      await tab.sees(RED, 1000);
      await tab.hidePanels();
      const protocol = await user.context.newCDPSession(tab.page);
      /** Each finger goes along a row, from one x to another. It gives the square after that, and resets the view. */
      const gesture = async (...fingers: [number, number][]): Promise<ReturnType<typeof patchOf>> => {
        for (let step = 0; step <= 8; step++) {
          const touchPoints = fingers.map(([from, to], id) => ({ id, x: from + ((to - from) * step) / 8, y: 420 }));
          await protocol.send('Input.dispatchTouchEvent', {
            type: step === 0 ? 'touchStart' : 'touchMove',
            touchPoints,
          });
          await tab.frames();
        }
        await protocol.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
        await tab.frames(20);
        const square = patchOf(await tab.picture(), RED);
        await tab.press('c');
        return square;
      };
      const panned = await gesture([300, 200], [400, 300]);
      assert.ok(
        Math.abs(panned.x - 461.5) < 15 && Math.abs(panned.count / 112 ** 2 - 1) < 0.05,
        JSON.stringify(panned),
      );
      const pinched = await gesture([400, 375], [500, 525]);
      assert.ok(Math.abs(Math.sqrt(pinched.count) / 112 - 1.5) < 0.1, JSON.stringify(pinched));
      const orbited = await gesture([300, 500]);
      assert.ok(orbited.x < 540 && Math.abs(orbited.count / 112 ** 2 - 1) < 0.05, JSON.stringify(orbited));
    },
    { hasTouch: true },
  ),
);
