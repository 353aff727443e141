// Prints the size of a first load, the frames until a changed number shows, and what a paused page costs.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

import { SITE } from '../tools/folders';
import { INDEX, MOVING, RED, SPY, type Tab, asUser, browser, linkTo, requests, shutDown } from './rig';

/** Each file counts once, as a server that compresses would send it. */
function firstLoad(): string {
  const files = [...new Set(requests.map(([path]) => join(SITE, path.replace('/course/sparkloom/', ''))))];
  const bytes = files.filter(existsSync).reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  return `${(bytes / 1e6).toFixed(2)} MB`;
}

/** Gives, for each of ten changes, the animation frames until a pixel of the background is another, and the time. */
function changes(canvas: string, change: string): string {
  return `(async () => {
    const canvas = ${canvas};
    const copy = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const afterFrame = () => new Promise((resolve) => setTimeout(() => requestAnimationFrame(() => {
      copy.drawImage(canvas, 1 - canvas.width, -Math.floor(canvas.height / 4));
      resolve(copy.getImageData(0, 0, 1, 1).data.join());
    })));
    const results = [];
    for (let digit = 0; digit < 10; digit++) {
      for (let frame = 0; frame < 10; frame++) await afterFrame();
      const [before, started] = [await afterFrame(), performance.now()];
      ${change};
      let frames = 1;
      while ((await afterFrame()) === before) frames++;
      results.push([frames, performance.now() - started]);
    }
    return results;
  })()`;
}

async function timeChanges(what: string, tab: Tab, canvas: string, change: string): Promise<void> {
  const built = await tab.count('pipelines');
  const results = await tab.page.evaluate<[number, number][]>(changes(canvas, change));
  const median = results.map(([, milliseconds]) => milliseconds).sort((a, b) => a - b)[5] ?? NaN;
  const frames = results.map(([count]) => count).join(' ');
  console.log(
    `${what}: frames ${frames}; median ${median.toFixed(0)} ms; ${(await tab.count('pipelines')) - built} new pipelines`,
  );
}

async function processorShare(): Promise<string> {
  const protocol = await browser.newBrowserCDPSession();
  const used = async (): Promise<number> =>
    (await protocol.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const before = await used();
  await sleep(10_000);
  return `${(10 * ((await used()) - before)).toFixed(1)}% of a core`;
}

const GREY = `${MOVING.replace(/^.*\n/, '')} let grey = 0.0 + GREY; scene().background(rgb(grey, grey, grey));`;

await asUser(async (user) => {
  await user.context.addInitScript(SPY);
  const started = Date.now();
  const tab = await user.open(linkTo(`const GREY = 0.95; ${GREY}`));
  await tab.sees(RED, 1000);
  console.log(`the site: ${firstLoad()}; first picture after ${Date.now() - started} ms`);
  await tab.selectCode();
  const typed = `const field = document.querySelector('textarea');
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', code: 'KeyA', ctrlKey: true }));
    field.dispatchEvent(new KeyboardEvent('keyup', { key: 'a', code: 'KeyA' }));
    document.execCommand('insertText', false, 'const GREY = 0.' + digit + '; ' + ${JSON.stringify(GREY)})`;
  await timeChanges('a typed number', tab, `document.querySelector('canvas')`, typed);
  await tab.page.goto(`${INDEX}#lesson=fountain`);
  await sleep(3000);
  console.log(`the browser while the fountain plays: ${await processorShare()}`);
  await tab.press('Space');
  await tab.rests();
  console.log(`paused: ${await processorShare()}`);
})();

await asUser(async (user) => {
  await user.context.addInitScript(SPY);
  const started = Date.now();
  const tab = await user.openPage(`<spark-loom>let GREY = param("grey", 0.95, 0..1); ${GREY}</spark-loom>`);
  await tab.sees(RED, 1000);
  console.log(`an element: ${firstLoad()}; first picture after ${Date.now() - started} ms`);
  const root = `document.querySelector('spark-loom').shadowRoot`;
  const dragged = `Object.assign(${root}.querySelector('input'), { value: digit / 10 }).oninput()`;
  await timeChanges('a slider', tab, `${root}.querySelector('canvas')`, dragged);
})();

await shutDown();
