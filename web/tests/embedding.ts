// The element `<spark-loom>`.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  BLUE,
  LIME,
  MOVING,
  RED,
  SPY,
  STILL,
  asUser,
  filled,
  patchOf,
  requests,
  served,
  showing,
  swatch,
  until,
} from './rig';

function downloads(ending: string): string[] {
  return requests.map(([path]) => path.replace('/course/sparkloom/', '')).filter((path) => path.endsWith(ending));
}

test(
  'an element plays its own text, with its notes and sliders',
  asUser(async (user) => {
    const script = `scene().note("Try \`x\`."); let x = param("x", 2, -4..4); ${STILL.replace('[2, 0, 0]', '[x, 0, 0]')}`;
    const tab = await user.openPage(`<spark-loom style="height: 560px">${script}</spark-loom>`);
    await tab.sees(RED, 1000);
    assert.equal(await tab.page.locator('.try code').textContent(), 'x');
    assert.ok(patchOf(await tab.picture('element'), RED).x > 500);
    await tab.page.getByRole('slider').fill('-2');
    await until('the square on the left', async () => patchOf(await tab.picture(), RED).x < 400);
    assert.deepEqual(downloads('.bin'), ['player.bin']);
  }),
);

test(
  'ten share one download and one device, and those out of sight rest',
  asUser(async (user) => {
    await user.context.addInitScript(SPY);
    const one = `<spark-loom style="display: inline-block; width: 170px">${MOVING}</spark-loom>`;
    const tab = await user.openPage(`${one.repeat(10)}<div style="height: 3000px"></div>`);
    await until('all ten', async () => (await tab.page.locator('.status[hidden]').count()) === 10);
    await tab.sees(BLUE, 10 * 170 * 80);
    assert.deepEqual([downloads('.bin'), await tab.count('requestDevice')], [['player.bin'], 1]);
    await tab.page.evaluate('scrollTo(0, 2000)');
    await tab.rests();
    await tab.page.evaluate('scrollTo(0, 0)');
    await tab.seesMoving(RED);
  }),
);

test(
  'an element reads what lies beside its script, and nothing above',
  asUser(async (user) => {
    served.set('/notes/one/a b.rhai', showing('art/dot #1.png')).set('/notes/one/art/dot #1.png', swatch(RED));
    served.set('/notes/secret.png', swatch(LIME));
    const tab = await user.openPage('<spark-loom src="one/a b.rhai"></spark-loom>');
    await tab.sees(RED);
    for (const [index, path] of [
      '../secret.png',
      '/notes/secret.png',
      'art/../../secret.png',
      '..\\\\secret.png',
    ].entries()) {
      served.set(`/notes/one/${index}.rhai`, showing(path));
      await tab.page.evaluate(`document.querySelector('spark-loom').setAttribute('src', 'one/${index}.rhai')`);
      await tab.page.getByRole('alert').getByText(`${index}.rhai:2`).waitFor();
    }
    assert.deepEqual(downloads('secret.png'), []);
  }),
);

test(
  'a label takes from the system’s fonts what is not built in',
  asUser(async (user) => {
    const label = (text: string): string =>
      `camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10); label("${text}").size(6).color("red");`;
    const tab = await user.openPage(`<meta charset="utf-8"><spark-loom>${label('Hω')}</spark-loom>`);
    await tab.sees(RED, 100);
    assert.deepEqual(downloads('.bin'), ['player.bin']);
    served.set('/notes/star.rhai', label('火').replace('red', 'lime'));
    await tab.page.evaluate(`document.querySelector('spark-loom').setAttribute('src', 'star.rhai')`);
    await tab.sees(LIME, 100);
    // The letter is nearly an em wide, and the box for a missing one about half. An em is 3/4 of the 6 m line.
    const picture = await tab.picture();
    const ems = patchOf(picture, LIME).span / (((picture.width * 9) / 16 / 10) * 4.5);
    assert.ok(ems > 0.8 && ems < 1, `${ems}`);
    assert.deepEqual(downloads('.bin'), ['player.bin']);
  }),
);

test(
  '`code` adds the editor, whose work is kept',
  asUser(async (user) => {
    const tab = await user.openPage(`<spark-loom code style="height: 560px">${filled('red')}</spark-loom>`);
    await tab.sees(RED);
    await tab.frames(10);
    await tab.click(200, 400);
    await tab.press('Control+a');
    await tab.page.keyboard.type(filled('lime'));
    await tab.sees(LIME);
    await tab.page.reload();
    await tab.sees(LIME);
  }),
);
