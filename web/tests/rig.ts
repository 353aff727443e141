// A browser with a software GPU, a plain static server, and ways to judge a page by its pixels.

import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { type BrowserContext, type BrowserContextOptions, type Page, chromium } from 'playwright-core';
import { PNG, type PNGWithMetadata } from 'pngjs';

import { SITE, TARGET } from '../tools/folders';

export const SCRATCH = join(TARGET, 'tmp/web');
/** The site lies in a folder, as it would on a course's server. */
const FOLDER = '/course/sparkloom/';
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript' };
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);
const FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--disable-quic',
];

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = folders.flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  return process.env.CHROMIUM ?? found.find(existsSync) ?? assert.fail('install Chromium, or name it in `CHROMIUM`');
}

/** Files that a test adds to the server, by their path. */
export const served = new Map<string, string | Buffer>();
/** Each path that was asked for, with the bytes that went back. */
export const requests: [string, number][] = [];
export const network = { isUp: true };

const server = createServer((request, response) => {
  if (!network.isUp) return void request.socket.destroy();
  const path = decodeURIComponent(new URL(request.url ?? '', 'http://localhost').pathname).replace(
    /\/$/,
    '/index.html',
  );
  const inSite = join(SITE, path.slice(FOLDER.length));
  const body = served.get(path) ?? (path.startsWith(FOLDER) && existsSync(inSite) ? readFileSync(inSite) : undefined);
  requests.push([path, body?.length ?? 0]);
  response.writeHead(body === undefined ? 404 : 200, {
    'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
  });
  response.end(body);
});
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
mkdirSync(SCRATCH, { recursive: true });

export const ORIGIN = `http://localhost:${(server.address() as AddressInfo).port}`;
export const INDEX = `${ORIGIN}${FOLDER}index.html`;
export const ELEMENT = `<script src="${FOLDER}sparkloom.js"></script>`;
export const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });

export async function shutDown(): Promise<void> {
  await browser.close();
  server.closeAllConnections();
  server.close();
}

export function linkTo(script: string): string {
  return `${INDEX}#script=${encodeURIComponent(script)}`;
}

/** A script whose picture is one colour. */
export function filled(color: string): string {
  return `scene().background("${color}");`;
}

export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const started = Date.now(); !(await holds()); await sleep(50)) {
    assert.ok(Date.now() - started < PATIENCE_MS, `gave up waiting for ${what}`);
  }
}

export type Color = [number, number, number];
export const RED: Color = [255, 0, 0];
export const LIME: Color = [0, 255, 0];
export const BLUE: Color = [0, 0, 255];
/** The dark theme's colour for errors. */
export const ERROR: Color = [255, 107, 107];

/** The pixels within 3 of a colour, their middle, and the columns that they span. */
export function patchOf({ data, width }: PNGWithMetadata, color: Color): Record<'count' | 'x' | 'y' | 'span', number> {
  let [count, x, y, left, right] = [0, 0, 0, width, 0];
  for (let pixel = 0; 4 * pixel < data.length; pixel++) {
    if (color.some((byte, channel) => Math.abs(data.readUInt8(4 * pixel + channel) - byte) > 3)) continue;
    [count, x, y] = [count + 1, x + (pixel % width), y + Math.floor(pixel / width)];
    [left, right] = [Math.min(left, pixel % width), Math.max(right, pixel % width)];
  }
  return { count, x: x / count, y: y / count, span: right - left };
}

/** A red square of 2 m that crosses a blue view every two seconds. */
export const MOVING = `scene().background("blue");
camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
emitter("a").burst(1).life_time(FOREVER).size(2).color("red").offset("=vec3(4. * fract(t / 2.) - 2., 0, 0)");`;
/** The same at rest, 2 m to the right of the middle. */
export const STILL = MOVING.replace(/offset.*/, 'position([2, 0, 0]);');

/** A picture of one colour. */
export function swatch(color: Color): Buffer {
  const picture = new PNG({ width: 4, height: 4 });
  picture.data.fill(Buffer.from([...color, 255]));
  return PNG.sync.write(picture);
}

/** A script that fills most of the view with a picture. */
export function showing(file: string): string {
  return `camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
emitter("a").burst(1).life_time(FOREVER).size(8).texture("${file}");`;
}

/** An empty folder. */
export function folderNamed(name: string): string {
  const folder = join(SCRATCH, name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Counts a page's devices, submissions and animation frames in `counts`, and keeps the last `device`. */
export const SPY = `
  globalThis.counts = { requestDevice: 0, submit: 0, requestAnimationFrame: 0, pipelines: 0 };
  for (const [owner, name, count = name] of [
    [GPUAdapter.prototype, 'requestDevice'], [GPUQueue.prototype, 'submit'], [globalThis, 'requestAnimationFrame'],
    [GPUDevice.prototype, 'createRenderPipeline', 'pipelines'], [GPUDevice.prototype, 'createComputePipeline', 'pipelines'],
  ]) {
    const real = owner[name];
    owner[name] = function (...given) {
      counts[count]++;
      if (count === 'pipelines') globalThis.device = this;
      return real.apply(this, given);
    };
  }`;

/** One tab. */
export class Tab {
  /** What it has written to the console, and what the browser has complained of. */
  readonly said: string[] = [];
  readonly complaints: string[] = [];

  constructor(readonly page: Page) {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('console', (message) => (message.type() === 'log' ? this.said : this.complaints).push(message.text()));
    page.on('pageerror', (error) => this.complaints.push(error.message));
    page.on('request', (request) => {
      if (!/^(blob|data|file):/.test(request.url()) && !request.url().startsWith(ORIGIN))
        this.complaints.push(request.url());
    });
  }

  /** The last is kept in `target/tmp/web`, to be looked at. */
  async picture(name = 'last'): Promise<PNGWithMetadata> {
    const bytes = await this.page.screenshot();
    writeFileSync(join(SCRATCH, `${name}.png`), bytes);
    return PNG.sync.read(bytes);
  }

  async sees(color: Color, leastPixels = 20_000): Promise<void> {
    await until(`the colour ${color.join()}`, async () => patchOf(await this.picture(), color).count >= leastPixels);
  }

  async seesMoving(color: Color): Promise<void> {
    const places = new Set<number>();
    await until('a thing that moves', async () => {
      const { count, x } = patchOf(await this.picture(), color);
      return (count > 500 ? places.add(Math.round(x / 10)) : places).size >= 3;
    });
  }

  /** Needs `SPY`. */
  count(name: 'requestDevice' | 'submit' | 'requestAnimationFrame' | 'pipelines'): Promise<number> {
    return this.page.evaluate(`counts.${name}`);
  }

  /** Waits for a whole second with no frame and no work for the GPU. It needs `SPY`. */
  async rests(): Promise<void> {
    const activity = async (): Promise<number> =>
      (await this.count('submit')) + (await this.count('requestAnimationFrame'));
    await until('a page at rest', async () => {
      const before = await activity();
      await sleep(1000);
      return (await activity()) === before;
    });
  }

  async drop(...files: string[]): Promise<void> {
    const protocol = await this.page.context().newCDPSession(this.page);
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await protocol.send('Input.dispatchDragEvent', {
        type,
        x: 450,
        y: 300,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
  }

  /** Replaces all the code, key by key. */
  async type(script: string): Promise<void> {
    await this.selectCode();
    await this.page.keyboard.type(script);
  }

  async hears(words: string | RegExp): Promise<void> {
    const matches = (line: string): boolean => (typeof words === 'string' ? line.includes(words) : words.test(line));
    await until(`the words ${String(words)}`, () => this.said.some(matches));
  }

  async frames(count = 3): Promise<void> {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate('new Promise(requestAnimationFrame)');
  }

  async click(x: number, y: number): Promise<void> {
    await this.page.mouse.move(x, y);
    await this.frames();
    await this.page.mouse.click(x, y);
    await this.frames();
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
    await this.frames();
  }

  /** Opens the code panel, and selects all its text. If the caret is there already, the key's letter goes with the rest. */
  async selectCode(): Promise<void> {
    await this.press('e');
    await this.frames(6);
    await this.press('Control+a');
  }

  /** Moves the focus on by so many controls, and works the last. */
  async tabAndEnter(controls: number): Promise<void> {
    for (let control = 0; control < controls; control++) await this.press('Tab');
    await this.press('Enter');
  }

  /** Gives the scene the whole page. */
  async hidePanels(): Promise<void> {
    await this.press('u');
    await this.frames(10);
  }

  async download(start: () => Promise<void>): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), start()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}

/** One browser profile. */
export class User {
  private readonly tabs: Tab[] = [];

  constructor(readonly context: BrowserContext) {}

  async open(address: string): Promise<Tab> {
    const tab = new Tab(await this.context.newPage());
    this.tabs.push(tab);
    await tab.page.goto(address);
    return tab;
  }

  async openPage(html: string): Promise<Tab> {
    served.set(
      '/notes/page.html',
      `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">${ELEMENT}${html}`,
    );
    return this.open(`${ORIGIN}/notes/page.html`);
  }

  get complaints(): string[] {
    return this.tabs.flatMap((tab) => tab.complaints);
  }
}

/** Runs a test as a new user. It fails on any error in the console, and on any request to another origin. */
export function asUser(job: (user: User) => Promise<void>, options: BrowserContextOptions = {}): () => Promise<void> {
  return async () => {
    const context = await browser.newContext({
      viewport: { width: 900, height: 560 },
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    const user = new User(context);
    requests.length = 0;
    network.isUp = true;
    try {
      await job(user);
      assert.deepEqual(user.complaints, []);
    } finally {
      await context.close();
    }
  };
}
