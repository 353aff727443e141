// Work is kept, and files come in.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT } from '../tools/folders';
import { BLUE, INDEX, LIME, RED, asUser, filled, folderNamed, linkTo, showing, swatch, until } from './rig';

test(
  'work survives a reload, and a crash of the tab',
  asUser(async (user) => {
    const tab = await user.open(linkTo(filled('red')));
    await tab.sees(RED);
    await tab.type(filled('lime'));
    await tab.page.reload();
    await tab.sees(LIME);
    await tab.type(filled('blue'));
    await tab.sees(BLUE);
    const protocol = await user.context.newCDPSession(tab.page);
    await Promise.all([
      tab.page.waitForEvent('crash'),
      Promise.race([protocol.send('Page.crash').catch(() => {}), Promise.resolve()]),
    ]);
    await (await user.open(INDEX)).sees(BLUE);
  }),
);

test(
  'a change to a lesson survives a reload',
  asUser(async (user) => {
    const tab = await user.open(`${INDEX}#lesson=02`);
    await until('the lesson', async () => (await tab.page.title()).startsWith('02-'));
    await tab.frames(30);
    await tab.type(filled('lime'));
    await tab.sees(LIME);
    await tab.page.reload();
    await tab.sees(LIME);
  }),
);

test(
  'lessons are worked by keyboard, and each is as it was left when its link is opened again',
  asUser(
    async (user) => {
      const tab = await user.open(INDEX);
      const isAt = (name: string) => until(name, async () => (await tab.page.title()).startsWith(name));
      await isAt('fountain');
      await tab.frames(10);
      await tab.picture('welcome');
      // Past Close, the four shelves and New script.
      await tab.tabAndEnter(7);
      for (const [name, color] of Object.entries({ '01-': 'red', '02-': 'lime', '03-': 'blue' })) {
        await isAt(name);
        await tab.frames(10);
        await tab.picture(`lesson-${name}`);
        await tab.type(filled(color));
        await tab.press('Escape');
        await tab.press('PageDown');
      }
      await isAt('04-');
      await tab.page.close();
      const again = await user.open(`${INDEX}#lesson=02`);
      await again.sees(LIME);
      await again.press('PageUp');
      await again.sees(RED);
    },
    { viewport: { width: 1024, height: 768 } },
  ),
);

test(
  'a zip comes out as a download, and opens when it is dropped',
  asUser(async (user) => {
    const tab = await user.open(linkTo(filled('red')));
    await tab.sees(RED);
    const zip = join(folderNamed('handed'), 'work.zip');
    writeFileSync(zip, (await tab.download(() => tab.press('Control+Shift+E'))).bytes);
    await tab.drop(join(ROOT, 'tests/samples/zip-1.zip'));
    await tab.sees(LIME);
    await tab.drop(zip);
    await tab.sees(RED);
  }),
);

test(
  'two tabs on one work keep both versions, and a link replaces neither',
  asUser(async (user) => {
    const first = await user.open(linkTo(filled('black')));
    await first.sees([0, 0, 0]);
    await first.type(filled('red'));
    await first.sees(RED);
    const second = await user.open(first.page.url());
    await second.sees(RED);
    await second.type(filled('lime'));
    await second.sees(LIME);
    const addresses = [first, second].map(({ page }) => page.url());
    assert.notEqual(addresses[0], addresses[1]);
    await second.page.close();
    await first.page.goto(linkTo(filled('blue')));
    await first.sees(BLUE);
    await first.page.goto(addresses[0] ?? '');
    await first.sees(RED);
    await first.page.goto(addresses[1] ?? '');
    await first.sees(LIME);
  }),
);

test(
  'work that was kept in the first format opens',
  asUser(async (user) => {
    const sample = readFileSync(join(ROOT, 'tests/samples/work-1.json'), 'utf8');
    const tab = await user.openPage('');
    await tab.page.evaluate(`new Promise((resolve) => {
    const { work, files } = ${sample};
    const request = indexedDB.open('sparkloom', 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore('works', { keyPath: 'id' }).put(work);
      const store = request.result.createObjectStore('files');
      for (const [path, text] of Object.entries(files)) store.put(new TextEncoder().encode(text), [work.id, path]);
    };
    request.onsuccess = () => resolve();
  })`);
    await tab.page.goto(INDEX);
    await tab.sees(LIME);
  }),
);

test(
  'a dropped folder is watched, also through a save by renaming',
  asUser(async (user) => {
    const folder = folderNamed('watched');
    mkdirSync(join(folder, 'art'));
    writeFileSync(join(folder, 'a.rhai'), showing('art/dot.png'));
    writeFileSync(join(folder, 'art/dot.png'), swatch(RED));
    const tab = await user.open(linkTo(filled('lime')));
    await tab.sees(LIME);
    await tab.drop(folder);
    await tab.sees(RED);
    writeFileSync(join(folder, 'art/dot.png'), swatch(BLUE));
    await tab.sees(BLUE);
    writeFileSync(join(folder, 'a.new'), filled('lime'));
    renameSync(join(folder, 'a.new'), join(folder, 'a.rhai'));
    await tab.sees(LIME);
  }),
);

test(
  'a picture that is dropped mends the script that lacks it, and is kept',
  asUser(async (user) => {
    const picture = join(folderNamed('dropped'), 'dot.png');
    writeFileSync(picture, swatch(RED));
    await user.context.addInitScript('delete globalThis.FileSystemObserver');
    const tab = await user.open(linkTo(showing('dot.png')));
    await tab.hears('dot.png');
    await tab.drop(picture);
    await tab.sees(RED);
    await tab.page.reload();
    await tab.sees(RED);
  }),
);
