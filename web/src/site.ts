// `index.html`: the editor, on whatever the address names.

import { make, reason } from './dom';
import { BUILT_IN, EditorView, fileName } from './editor';
import { Files } from './files';
import { Keeper } from './keeper';
import { keeperOfBundle, keeperOfText } from './links';
import { type Loaded, SITE, addressOf, load } from './loading';
import { Runtime } from './runtime';
import { Status } from './status';
import { listWorks } from './store';
import style from './style.css';

const status = new Status();
const stage = make('div', { className: 'stage' }, status.element);
let editor: EditorView | undefined;

/** A `%` that starts no escape is left as it is, since scripts have them. */
function decode(text: string): string {
  const bytes = (run: string): Uint8Array => Uint8Array.from(run.slice(1).split('%'), (pair) => parseInt(pair, 16));
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => new TextDecoder().decode(bytes(run)));
}

function builtIn(runtime: Runtime, name: string): Keeper {
  const script = runtime.call(undefined, ({ bindings }) => bindings.findBuiltIn(name));
  if (script === undefined) throw new Error(`There is no lesson or gallery script named “${name}”.`);
  return new Keeper(new Files(), { script, drafts: [] });
}

async function keeperOfAddress(runtime: Runtime): Promise<Keeper> {
  const [, kind, value = ''] = /^#(\w+)=(.*)$/s.exec(location.hash) ?? [];
  if (kind === 'bundle') return keeperOfBundle(runtime, value);
  if (kind === 'script') return keeperOfText(decode(value));
  const works = await listWorks().catch(() => []);
  if (kind === 'lesson') {
    // The user's versions of the lessons stay in their places, whichever link leads there.
    const original = builtIn(runtime, decode(value));
    const own = works.find(
      ({ isEmbedded, drafts }) => !isEmbedded && drafts.some(({ path }) => path.startsWith(BUILT_IN)),
    );
    return own === undefined ? original : Keeper.reopen({ ...own, script: original.progress.script });
  }
  const work = works.find(({ id, isEmbedded }) => (kind === 'work' ? id === value : !isEmbedded));
  if (work !== undefined) return Keeper.reopen(work);
  if (kind === 'work')
    throw new Error('This address names work that another browser keeps. To share work, use “Copy link”.');
  return builtIn(runtime, '');
}

/** The address follows the work, so that a reload comes back to it. */
function showInAddress(fragment: string): void {
  history.replaceState(null, '', `#${fragment}`);
}

function open(runtime: Runtime, keeper: Keeper): EditorView {
  const showTitle = (path: string): string => (document.title = `${fileName(path)} - Sparkloom`);
  const onScript = (path: string): void => {
    showTitle(path);
    // Work that another tab holds, and a link's own files, keep their address.
    if (keeper.id === undefined && path.startsWith(BUILT_IN) && !location.hash.startsWith('#work=')) {
      showInAddress(`lesson=${fileName(path).replace(/\.rhai$/, '')}`);
    }
  };
  editor?.close();
  editor = new EditorView(runtime, keeper, status, {
    isEmbedded: false,
    isBlank: location.hash === '' && keeper.progress.script.startsWith(BUILT_IN) && keeper.id === undefined,
    open: (next) => open(runtime, next),
    onScript,
  });
  keeper.onNewWork = (id) => showInAddress(`work=${id}`);
  if (keeper.id !== undefined) showInAddress(`work=${keeper.id}`);
  showTitle(keeper.progress.script);
  stage.append(editor.canvas, editor.input.agent);
  editor.start();
  editor.canvas.focus();
  return editor;
}

async function follow(runtime: Runtime): Promise<void> {
  editor?.close();
  editor = undefined;
  try {
    open(runtime, await keeperOfAddress(runtime));
  } catch (error) {
    status.fail(reason(error), make('a', { href: '#lesson=' }, 'Open the gallery'));
  }
}

/** Keeps a copy of the site for the service worker. The module is not downloaded again for that. */
async function keepOffline({ gzip }: Loaded): Promise<void> {
  const name = `sparkloom ${SITE.href} ${BUILD.version}`;
  const cache = await caches.open(name);
  if ((await cache.match(addressOf('window.bin'))) === undefined) {
    const page = await fetch(new URL('index.html', SITE), { cache: 'no-cache' }).then((response) => response.text());
    for (const address of ['.', 'index.html']) {
      await cache.put(new URL(address, SITE), new Response(page, { headers: { 'content-type': 'text/html' } }));
    }
    await cache.addAll(['site.js', 'window.js', 'sparkloom.js'].map(addressOf));
    await cache.put(addressOf('window.bin'), new Response(gzip));
  }
  const older = (await caches.keys()).filter((other) => other !== name && other.startsWith(`sparkloom ${SITE.href} `));
  await Promise.all(older.map((other) => caches.delete(other)));
  await navigator.serviceWorker.register(new URL('offline.js', SITE));
}

async function main(): Promise<void> {
  const loaded = await load('window', (fraction) => status.progress(fraction));
  const runtime = await Runtime.start(loaded);
  addEventListener('hashchange', () => void follow(runtime));
  await follow(runtime);
  keepOffline(loaded).catch((error) => console.warn(`Sparkloom will not work offline: ${reason(error)}`));
}

document.body.append(make('style', {}, style), make('div', { className: 'frame site' }, stage));
main().catch((error) => status.fail(reason(error)));
