// The whole window on a canvas, with all that it asks of the page.

import { CAN_WATCH, type Choice, isScript, mainScript, ofDrop, pick, takeIn } from './disk';
import { make, reason } from './dom';
import { Files, MOST_BYTES } from './files';
import type { Editor } from './generated/window';
import { Input } from './input';
import { Keeper, deleteUnlessOpen } from './keeper';
import { isZip, keeperOfZip } from './links';
import { SITE, fetchWhole } from './loading';
import { openProjector } from './projector';
import type { EditorOutput, EditorRequest, Opening, PageEvent } from './protocol';
import type { Instance, Runtime } from './runtime';
import type { Status } from './status';
import { type Work, listWorks } from './store';
import { View } from './view';

export const BUILT_IN = 'embedded:';

/** What the site or an element does for its editor. */
export interface Surroundings {
  isEmbedded: boolean;
  /** Whether the address names nothing, and there is no work to go on with. */
  isBlank: boolean;
  /** Goes on with other work, in a new editor. */
  open(keeper: Keeper): EditorView;
  onScript(path: string): void;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The name of the file that was last typed in says more than that of the script which happened to be open. */
function nameOf({ script, drafts }: Work): string {
  const names = script.startsWith(BUILT_IN) && drafts.length > 0 ? drafts.map(({ path }) => path) : [script];
  return names.map(fileName).join(', ');
}

export class EditorView extends View<Editor> {
  readonly input: Input;
  private events: PageEvent[] = [];
  private projector: Window | undefined;

  constructor(
    runtime: Runtime,
    readonly keeper: Keeper,
    status: Status,
    private readonly surroundings: Surroundings,
  ) {
    super(runtime, keeper.files, status);
    const hear = (event: PageEvent): void => {
      this.events.push(event);
      this.wake(0);
    };
    this.input = new Input(this.canvas, { hear, respond: () => this.frame() }, surroundings.isEmbedded);
    keeper.onError = (error) =>
      this.fail(`this browser cannot keep your work: ${reason(error)}; download it, or copy a link`);
    this.canvas.ondragover = (event) => event.preventDefault();
    this.canvas.ondrop = (event) => {
      event.preventDefault();
      if (event.dataTransfer !== null) this.attempt(ofDrop(event.dataTransfer).then((choice) => this.bringIn(choice)));
    };
    const { signal } = this.closing;
    const onFullScreen = (): void => {
      if (document.fullscreenElement === null) this.call((editor) => editor.leftFullScreen());
    };
    // Keys that came since the last frame are not in the text yet.
    const onLeaving = (event: Event): void => {
      if (this.events.length > 0) this.frame();
      if (keeper.isAtRisk) event.preventDefault();
    };
    document.addEventListener('fullscreenchange', onFullScreen, { signal });
    addEventListener('beforeunload', onLeaving, { signal });
    addEventListener('pagehide', () => this.projector?.close(), { signal });
    addEventListener('focus', () => this.listEarlierWork(), { signal });
  }

  override close(): void {
    super.close();
    this.projector?.close();
    this.input.agent.remove();
    this.keeper.close();
  }

  protected create({ bindings, device }: Instance): Editor {
    const { progress } = this.keeper;
    const opening: Opening = {
      progress,
      userAgent: navigator.userAgent,
      canWatch: CAN_WATCH,
      showsCode: this.surroundings.isEmbedded,
      isBlank: this.surroundings.isBlank,
    };
    this.listEarlierWork();
    return new bindings.Editor(device, this.runtime.ownerFor(this), this.canvas, JSON.stringify(opening));
  }

  protected rest(): void {
    this.call((editor) => editor.rest());
  }

  protected draw(size: Uint32Array, scale: number, time: number): void {
    const events = JSON.stringify(this.events.splice(0));
    const json = this.call((editor) => editor.frame(size, scale, time, events));
    if (json === undefined) return;
    const { cursor, caret, requests, progress, isProjecting } = JSON.parse(json) as EditorOutput;
    this.status.hide();
    this.canvas.style.cursor = cursor;
    this.input.follow(caret);
    if (isProjecting !== (this.projector !== undefined)) this.setProjector(isProjecting);
    if (progress !== null) {
      const isAnother = progress.script !== this.keeper.progress.script;
      this.keeper.note(progress);
      if (isAnother) this.surroundings.onScript(progress.script);
    }
    for (const request of requests) this.attempt(this.obey(request));
  }

  private setProjector(isWanted: boolean): void {
    const canvas = make('canvas');
    const give = (given?: HTMLCanvasElement): void =>
      this.call((editor) => this.runtime.call(this, ({ device }) => editor.project(device, given)));
    this.projector?.close();
    this.projector = undefined;
    if (!isWanted) return;
    // Its context must be made while it belongs to this window.
    give(canvas);
    this.projector = openProjector(canvas, {
      onKey: (event) => this.input.onKey(event),
      onResize: () => this.wake(0),
      onClose: () => give(),
    });
    if (this.projector !== undefined) return;
    give();
    this.fail('the browser blocked the second window; allow pop-ups for this site');
  }

  private tell(text: string): void {
    this.call((editor) => editor.tell(text, false));
  }

  private fail(text: string): void {
    this.call((editor) => editor.tell(text, true));
  }

  private attempt(job: Promise<unknown>): void {
    job.catch((error) => this.fail(reason(error)));
  }

  private listEarlierWork(): void {
    const list = (works: Work[]): void => {
      const date = new Intl.DateTimeFormat('en-GB', {
        day: 'numeric',
        month: 'short',
        hour: '2-digit',
        minute: '2-digit',
      });
      const rows = works
        .filter(({ id }) => id !== this.keeper.id)
        .map((work) => [work.id, nameOf(work), date.format(work.changedAt)]);
      this.call((editor) => editor.listEarlierWork(JSON.stringify(rows)));
    };
    // A browser that keeps nothing is found out at the first change.
    listWorks().then(list, () => {});
  }

  private async obey(request: EditorRequest): Promise<void> {
    switch (request.type) {
      case 'copy':
        return navigator.clipboard.writeText(request.text);
      case 'copyLink': {
        const link = new URL(`index.html#bundle=${request.bundle}`, SITE).href;
        await navigator.clipboard.writeText(link).catch(() => prompt('Copy this link:', link));
        return this.tell(`copied a link of ${link.length.toLocaleString('en')} characters`);
      }
      case 'savePage': {
        const [element, bindings] = await Promise.all([fetchWhole('sparkloom.js'), fetchWhole('window.js')]);
        return this.call((editor) => editor.savePage(element, bindings, this.runtime.loaded.gzip));
      }
      case 'pick':
        return this.bringIn(await pick(request.folder));
      case 'fullScreen':
        if (request.on) return this.canvas.parentElement?.requestFullscreen();
        return document.fullscreenElement === null ? undefined : document.exitFullscreen();
      case 'openWork': {
        const work = (await listWorks()).find(({ id }) => id === request.id);
        if (work !== undefined) this.surroundings.open(await Keeper.reopen(work));
        return;
      }
      case 'deleteWork':
        if (!confirm('Delete this work from the browser? That cannot be undone.')) return;
        if (!(await deleteUnlessOpen(request.id))) this.fail('that work is open in another tab');
        return this.listEarlierWork();
    }
  }

  /** Scripts start new work, so that they replace none of the present. Pictures and meshes join the present. */
  private async bringIn(choice: Choice | undefined): Promise<void> {
    if (choice === undefined) return;
    const zip = await choice.find(choice.names.find(isZip) ?? '').catch(() => undefined);
    if (zip !== undefined) {
      if (zip.size > MOST_BYTES) throw new Error(`\`${zip.name}\` is larger than the limit of ${MOST_BYTES >> 20} MiB`);
      return this.surroundings.open(keeperOfZip(this.runtime, new Uint8Array(await zip.arrayBuffer()))).keeper.keep();
    }
    const script = await mainScript(choice);
    if (script === undefined) {
      await takeIn(choice, this.files, this.closing.signal);
      if (choice.names.length === 0) return this.fail('that folder has no script at its top');
      const advice = this.keeper.progress.script.startsWith(BUILT_IN)
        ? '; save a copy of this built-in script to use it'
        : '';
      return this.tell(`added ${choice.names.map((name) => `\`${name}\``).join(', ')}${advice}`);
    }
    const files = new Files(this.files.all().filter(([path]) => !isScript(path) && !choice.names.includes(path)));
    const watching = new AbortController();
    await takeIn(choice, files, watching.signal);
    const next = this.surroundings.open(new Keeper(files, { script, drafts: [] }));
    next.closing.signal.addEventListener('abort', () => watching.abort());
    next.keeper.keep();
  }
}
