// `sparkloom.js`: the element `<spark-loom>`, for course pages, slides and saved pages.

import { make, reason } from './dom';
import { EditorView } from './editor';
import { Files, MOST_BYTES } from './files';
import { Keeper } from './keeper';
import { isZip, keeperOfBundle, keeperOfText, keeperOfZip } from './links';
import { type ModuleName, load } from './loading';
import type { Bytes } from './protocol';
import { Runtime } from './runtime';
import { Status } from './status';
import { listWorks } from './store';
import style from './style.css';
import { ViewerView } from './viewer';

const runtimes = new Map<ModuleName, Promise<Runtime>>();
const waiting = new Set<Status>();

/** The larger module serves every element of a page on which one has the editor. */
function sharedRuntime(needsEditor: boolean): Promise<Runtime> {
  const name =
    needsEditor || runtimes.has('window') || document.querySelector('spark-loom[code]') ? 'window' : 'player';
  const onProgress = (fraction: number): void => waiting.forEach((status) => status.progress(fraction));
  const runtime = runtimes.get(name) ?? load(name, onProgress).then((loaded) => Runtime.start(loaded));
  runtimes.set(name, runtime);
  return runtime;
}

/** Reads only what lies in a script's folder or below it, and follows no redirection out of that. */
async function readBeside(script: URL, path: string): Promise<Bytes | undefined> {
  const address = new URL(`./${path.split('/').map(encodeURIComponent).join('/')}`, script);
  const response = await fetch(address, { redirect: 'error' });
  if (!response.ok || Number(response.headers.get('content-length')) > MOST_BYTES) return undefined;
  return new Uint8Array(await response.arrayBuffer());
}

/** Takes away the indent that the page's markup gave it. */
function unindented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const indent = lines
    .filter((line) => line.trim() !== '')
    .reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  return lines.map((line) => `${line.slice(indent)}\n`).join('');
}

async function digest(...parts: BlobPart[]): Promise<string> {
  const bytes = await crypto.subtle.digest('SHA-256', await new Blob(parts).arrayBuffer());
  return new BigUint64Array(bytes, 0, 1).join('');
}

class SparkLoom extends HTMLElement {
  static readonly observedAttributes = ['src', 'code', 'bundle'];

  private readonly root = this.attachShadow({ mode: 'open' });
  private view: EditorView | ViewerView | undefined;
  /** It ends when the element is removed or given another script. */
  private life: AbortController | undefined;

  connectedCallback(): void {
    const { signal } = (this.life = new AbortController());
    const status = new Status();
    const stage = make('div', { className: 'stage' }, status.element);
    this.root.replaceChildren(make('style', {}, style), make('div', { className: 'frame' }, stage));
    // Nothing is loaded until it comes into sight, and by then its text has been read.
    const seen = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      seen.disconnect();
      waiting.add(status);
      this.start(stage, status, signal)
        .catch((error) => status.fail(reason(error)))
        .finally(() => waiting.delete(status));
    });
    signal.addEventListener('abort', () => seen.disconnect());
    if (document.readyState !== 'loading') seen.observe(this);
    else document.addEventListener('DOMContentLoaded', () => seen.observe(this), { signal });
  }

  disconnectedCallback(): void {
    this.life?.abort();
    this.view?.close();
    this.life = this.view = undefined;
  }

  attributeChangedCallback(): void {
    if (this.life === undefined) return;
    this.disconnectedCallback();
    this.connectedCallback();
  }

  /** An editor's work goes by the page and the script as it was set, so a new exercise starts afresh. */
  private async keeper(runtime: Runtime, hasEditor: boolean): Promise<Keeper> {
    const [src, bundle] = [this.getAttribute('src'), this.getAttribute('bundle')];
    const address = src === null ? undefined : new URL(src, document.baseURI);
    const response = address && (await fetch(address).catch(() => undefined));
    if (address && !response?.ok)
      throw new Error(`“${src}” cannot be read. It must lie on a web server, not on the disk.`);
    const content = response ? new Uint8Array(await response.arrayBuffer()) : (bundle ?? unindented(this.textContent));
    const prefix = hasEditor ? await digest(location.pathname, content) : '';
    const kept = hasEditor ? (await listWorks().catch(() => [])).find(({ id }) => id.startsWith(prefix)) : undefined;
    const isPacked = isZip(address?.pathname ?? '');
    let keeper: Keeper;
    if (kept !== undefined) keeper = await Keeper.reopen(kept, prefix);
    else if (typeof content !== 'string' && isPacked) keeper = keeperOfZip(runtime, content, prefix);
    else if (typeof content !== 'string') {
      const script = decodeURIComponent(address?.pathname.split('/').pop() ?? '') || 'script.rhai';
      keeper = new Keeper(new Files([[script, content]]), { script, drafts: [] }, prefix);
    } else keeper = bundle === null ? keeperOfText(content, prefix) : keeperOfBundle(runtime, bundle, prefix);
    keeper.files.source = async (path) => (address && !isPacked ? readBeside(address, path) : undefined);
    return keeper;
  }

  private async start(stage: HTMLElement, status: Status, signal: AbortSignal): Promise<void> {
    const runtime = await sharedRuntime(this.hasAttribute('code'));
    const hasEditor = this.hasAttribute('code') && runtime.loaded.name === 'window';
    const keeper = await this.keeper(runtime, hasEditor);
    if (signal.aborted) return keeper.close();
    const open = (work: Keeper): EditorView => {
      const editor = new EditorView(runtime, work, status, {
        isEmbedded: true,
        isBlank: false,
        open,
        onScript: () => {},
      });
      this.view?.close();
      this.view = editor;
      stage.append(editor.canvas, editor.input.agent);
      editor.start();
      return editor;
    };
    if (hasEditor) return void open(keeper);
    const viewer = (this.view = new ViewerView(
      runtime,
      keeper.files,
      status,
      keeper.progress.script,
      this.hasAttribute('fill'),
    ));
    stage.append(viewer.canvas, viewer.errors);
    stage.after(viewer.controls.element);
    viewer.start();
  }
}

if (customElements.get('spark-loom') === undefined) customElements.define('spark-loom', SparkLoom);
