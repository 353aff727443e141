// What the page makes goes out as files.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { BLUE, MOVING, RED, STILL, asUser, linkTo, patchOf } from './rig';

test(
  'a screenshot has the scene and no panels',
  asUser(async (user) => {
    const tab = await user.open(linkTo(STILL));
    await tab.sees(RED, 1000);
    const { name, bytes } = await tab.download(() => tab.press('Control+Shift+P'));
    const picture = PNG.sync.read(bytes);
    assert.deepEqual(
      [name, patchOf(picture, RED).count, patchOf(picture, BLUE).count],
      ['script-001.png', 112 ** 2, 900 * 560 - 112 ** 2],
    );
  }),
);

test(
  'a recording is a GIF of several frames',
  asUser(async (user) => {
    const tab = await user.open(linkTo(MOVING));
    await tab.sees(BLUE);
    await tab.press('F9');
    await tab.seesMoving(RED);
    const { name, bytes } = await tab.download(() => tab.press('F9'));
    assert.deepEqual([name, bytes.toString('latin1', 0, 6), bytes.readUInt16LE(8)], ['script-001.gif', 'GIF89a', 480]);
    // Each frame has a graphic control extension.
    assert.ok(bytes.toString('latin1').split('\x21\xf9\x04').length > 3);
  }),
);
