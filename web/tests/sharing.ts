// Links and saved pages.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createCipheriv } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { ROOT } from '../tools/folders';
import {
  BLUE,
  INDEX,
  LIME,
  MOVING,
  RED,
  type Tab,
  asUser,
  filled,
  folderNamed,
  linkTo,
  network,
  requests,
  showing,
  swatch,
  until,
} from './rig';

const MARKUP = '</script></title><img src=x onerror=alert(1)><!--';
/** Their places in the order of Tab: the first two in the top row, the last in its panel. */
const [COPY_LINK, FILES, SAVE_AS_PAGE] = [2, 3, 3];

/** A script with an import, a GLSL file and a picture. It is red only if all three came along. */
function project(name: string): string {
  const folder = folderNamed(name);
  const script = `import "part" as part; glsl("lib.glsl"); scene().title(part::WORDS).note(part::WORDS);
    ${showing('dot.png').replace('size(8)', 'size("=eight()")')}`;
  writeFileSync(join(folder, 'script.rhai'), script);
  writeFileSync(join(folder, 'part.rhai'), `export const WORDS = "${MARKUP}";`);
  writeFileSync(join(folder, 'lib.glsl'), 'float eight() { return 8.; }');
  writeFileSync(join(folder, 'dot.png'), swatch(RED));
  return folder;
}

async function playsAlone(tab: Tab): Promise<void> {
  await tab.sees(RED);
  assert.equal(await tab.page.title(), MARKUP);
  assert.equal(await tab.page.locator('.controls p').textContent(), MARKUP);
  assert.equal(await tab.page.locator('img').count(), 0);
}

test('a copied link holds the script and all its files', async () => {
  let link = '';
  await asUser(async (user) => {
    const tab = await user.open(linkTo(filled('blue')));
    await tab.sees(BLUE);
    await tab.drop(project('linked'));
    await tab.sees(RED);
    await tab.tabAndEnter(COPY_LINK);
    await until('a link', async () =>
      (link = await tab.page.evaluate('navigator.clipboard.readText()')).startsWith(`${INDEX}#bundle=1.`),
    );
  })();
  await asUser(async (user) => (await user.open(link)).sees(RED))();
});

test(
  'a link in the first format opens, and a cut one says so',
  asUser(async (user) => {
    const link = `${INDEX}#bundle=${readFileSync(join(ROOT, 'tests/samples/link-1.txt'), 'utf8').trim()}`;
    const tab = await user.open(link);
    await tab.sees(LIME);
    await tab.page.goto(link.slice(0, -9));
    await tab.page.getByText('cut short').waitFor();
  }),
);

test(
  'a link that would be too long says so, and offers a page',
  asUser(async (user) => {
    const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(30_000));
    const tab = await user.open(linkTo(`${filled('blue')} // ${noise.toString('base64')}`));
    await tab.sees(BLUE);
    await tab.tabAndEnter(COPY_LINK);
    await tab.hears('more than 30,000 characters');
    await tab.frames(10);
    assert.equal((await tab.download(() => tab.tabAndEnter(SAVE_AS_PAGE))).name, 'script.html');
  }),
);

test(
  'a link fetches nothing that its script names',
  asUser(async (user) => {
    const tab = await user.open(linkTo(showing('secret.png')));
    await tab.hears('secret.png');
    await tab.page.goto(linkTo(showing(`${INDEX}/secret.png`)));
    await tab.hears('index.html/secret.png');
    assert.deepEqual(
      requests.filter(([path]) => path.includes('secret')),
      [],
    );
  }),
);

test(
  'a saved page plays from the disk, and its text stays text',
  asUser(async (user) => {
    const folder = project('saved');
    const tab = await user.open(linkTo(MOVING));
    await tab.sees(BLUE);
    await tab.drop(folder);
    await tab.sees(RED);
    await tab.tabAndEnter(FILES);
    await tab.frames(10);
    await tab.picture('files');
    writeFileSync(join(folder, 'page.html'), (await tab.download(() => tab.tabAndEnter(SAVE_AS_PAGE))).bytes);
    await tab.page.close();
    network.isUp = false;
    await playsAlone(await user.open(pathToFileURL(join(folder, 'page.html')).href));
  }),
);

test(
  'so does the page that the command exports',
  asUser(async (user) => {
    const folder = project('exported');
    const page = join(folderNamed('elsewhere'), 'page.html');
    execFileSync('cargo', ['run', '--locked', '--quiet', '--', 'export', join(folder, 'script.rhai'), '-o', page], {
      cwd: ROOT,
    });
    await playsAlone(await user.open(pathToFileURL(page).href));
  }),
);
