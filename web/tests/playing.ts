// The site loads, plays, and lives through what goes wrong.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT } from '../tools/folders';
import {
  BLUE,
  ERROR,
  INDEX,
  LIME,
  MOVING,
  RED,
  SPY,
  STILL,
  Tab,
  asUser,
  filled,
  linkTo,
  network,
  patchOf,
  requests,
  until,
} from './rig';

test(
  'a script from a link plays, at its true size and place',
  asUser(async (user) => {
    const tab = await user.open(linkTo(STILL));
    await tab.sees(RED, 1000);
    await tab.hidePanels();
    // The view is 10 m and 560 pixels high.
    const { count, x, y } = patchOf(await tab.picture(), RED);
    assert.ok(
      Math.abs(count - 112 ** 2) < 250 && Math.abs(x - 561.5) < 1 && Math.abs(y - 279.5) < 1,
      `${count} at ${x}, ${y}`,
    );
    const downloaded = requests.reduce((sum, [, bytes]) => sum + bytes, 0);
    assert.ok(downloaded <= 4.5e6, `${downloaded} bytes`);
  }),
);

test(
  'every built-in script draws, with no error from the GPU',
  asUser(
    async (user) => {
      const scripts = ['scripts', 'scripts/lessons'].flatMap((folder) => readdirSync(join(ROOT, folder)));
      const names = scripts.filter((name) => name.endsWith('.rhai')).map((name) => name.replace('.rhai', ''));
      assert.ok(names.length >= 42);
      const tab = await user.open(`${INDEX}?path=gpu#script=${filled('lime')}`);
      for (const name of names) {
        await tab.page.evaluate(`location.hash = 'script=${filled('lime')}'`);
        await tab.sees(LIME);
        await tab.page.evaluate(`location.hash = 'lesson=${name}'`);
        await until(name, async () => (await tab.page.title()).startsWith(name));
        await until(`a picture of ${name}`, async () => {
          const picture = await tab.picture(name);
          const corner = picture.data.subarray(0, 3).toJSON().data as [number, number, number];
          return (
            patchOf(picture, LIME).count < 20_000 &&
            patchOf(picture, corner).count < picture.width * picture.height - 30
          );
        });
        assert.deepEqual(
          tab.said.filter((line) => /^(error|warning)/.test(line)),
          [],
          name,
        );
      }
    },
    { viewport: { width: 320, height: 200 } },
  ),
);

test(
  'the projector shows the scene and never an error',
  asUser(async (user) => {
    const tab = await user.open(linkTo(MOVING));
    await tab.sees(BLUE);
    const [popup] = await Promise.all([tab.page.waitForEvent('popup'), tab.press('w')]);
    const projector = new Tab(popup);
    await projector.seesMoving(RED);
    await tab.selectCode();
    await tab.page.keyboard.insertText('emitter("a").sise(1);');
    await tab.sees(ERROR, 100);
    assert.equal(patchOf(await projector.picture('projector'), ERROR).count, 0);
    await popup.close();
    await tab.seesMoving(RED);
    assert.deepEqual(projector.complaints, []);
  }),
);

test(
  'a paused page does nothing',
  asUser(async (user) => {
    await user.context.addInitScript(SPY);
    const tab = await user.open(linkTo(MOVING));
    await tab.seesMoving(RED);
    await tab.press('Space');
    await tab.rests();
    await tab.press('Space');
    await tab.seesMoving(RED);
  }),
);

test(
  'once loaded it works offline',
  asUser(async (user) => {
    const tab = await user.open(linkTo(filled('red')));
    await tab.sees(RED);
    await tab.page.evaluate('navigator.serviceWorker.ready.then(() => {})');
    await tab.page.close();
    network.isUp = false;
    await (await user.open(linkTo(filled('blue')))).sees(BLUE);
  }),
);

test(
  'with no WebGPU it says which browsers have it',
  asUser(async (user) => {
    await user.context.addInitScript('delete Navigator.prototype.gpu');
    const tab = await user.open(INDEX);
    await tab.page.getByText(/Chrome and Edge.*Safari.*Firefox/).waitFor();
  }),
);

test(
  'a bar shows while it loads',
  asUser(async (user) => {
    await user.context.route('**/window.bin*', () => {});
    await (await user.open(INDEX)).page.getByRole('progressbar').waitFor();
  }),
);

test(
  'a lost device is opened again, with what was typed',
  asUser(async (user) => {
    await user.context.addInitScript(SPY);
    const tab = await user.open(linkTo(STILL));
    await tab.sees(BLUE);
    await tab.type(filled('lime'));
    await tab.sees(LIME);
    await tab.page.evaluate('device.destroy()');
    await until('a new device', async () => (await tab.count('requestDevice')) === 2);
    await tab.sees(LIME);
    await tab.press('Control+a');
    await tab.page.keyboard.type(filled('red'));
    await tab.sees(RED);
  }),
);

// The browser has a shader compiler of its own, which is stricter than naga. Each part gives 1 if it is right.
const SNIPPETS = `camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
let steps = [0.25, 0.75];
emitter("a").burst(1).life_time(FOREVER).size(50).position([1, 0, 0]).attribute("sum", 0)
    .update(|p, dt| { p.sum = 0; for step in steps { p.sum += step * ((p.id * 7 + 6) % 5); } })
    .shade(\`=
        #define TWICE(x) (2 * (x))
        const uint TABLE[3] = uint[](1u, 0xf0000001u, 3u);
        float part(int which, inout mat2 m) {
            float value = 0;
            switch (which) { case 0: value += .5; case 1: value += .5; break; default: return 9; }
            m /= 2;
            return value;
        }
        mat2 m = mat2(2);
        float edge = 0;
        if (uv.x > 0) edge = step(1e-9, fwidth(uv.x));
        uint bits = TABLE[int(id) + 1] >> 28 | 1u << 4;
        float right = part(int(id), m) * inverse(m)[0].x * edge * float(bits == 31u) * TWICE(ease_in_out(.5));
        right *= sum * birth_position.x * -since("never") * float(clamp(int(id), 5, 1) > 0) * step(-2, sin(3 * t));
        return vec3(0, right, 0);\`);
send("never").on_key("N");`;

test(
  'long snippets and lowered closures give their values',
  asUser(async (user) => {
    await (await user.open(linkTo(SNIPPETS))).sees(LIME);
  }),
);

const TOO_MUCH = {
  'an endless loop': 'loop { }',
  'endless recursion': 'fn f(n) { f(n + 1) + 1 } f(0);',
  'deep brackets': `let a = ${'('.repeat(20_000)}1${')'.repeat(20_000)};`,
  'a long sum': `let a = 1; let b = a${' + a'.repeat(20_000)};`,
  'deep lists': 'let a = []; loop { a = [a.take()]; }',
  'deep brackets in a snippet': `emitter("a").size("=${'('.repeat(20_000)}1${')'.repeat(20_000)}");`,
  'a long sum in a snippet': `emitter("a").size("=p${' + p'.repeat(20_000)}");`,
  'deep macros': `emitter("a").size("=#define F(x) x\\n${'F('.repeat(5_000)}1${')'.repeat(5_000)}");`,
  'an endless track': 'emitter("a").position(|t| { loop { } });',
  'an endless update': 'emitter("a").burst(9).update(|p| { loop { } });',
};

test(
  'a link that asks too much gets a located error, and the tab lives',
  asUser(async (user) => {
    const tab = await user.open(linkTo(filled('red')));
    await tab.sees(RED);
    for (const [what, script] of Object.entries(TOO_MUCH)) {
      tab.said.length = 0;
      await tab.page.goto(linkTo(script));
      await until(what, () => tab.said.some((line) => line.startsWith('error')));
      assert.match(tab.said.join('\n'), /script\.rhai:1:\d+/, what);
    }
    await tab.page.goto(linkTo(filled('blue')));
    await tab.sees(BLUE);
  }),
);
