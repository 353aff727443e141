// Keeps one editor's work as it changes.
//
// Nothing is kept until the user changes something, and that makes new work unless this tab holds the lock of the work
// that it opened. So a link replaces nothing, and two tabs never write over each other.

import { Files } from './files';
import type { Progress } from './protocol';
import { type Work, deleteWork, readFiles, writeWork } from './store';

/** A tab that is being reloaded may take a moment to let go. */
const LOCK_WAIT_MS = 300;

/** Gives the way to let go of a work's lock, unless another tab has it. */
function lock(id: string, signal?: AbortSignal): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    const hold = (): Promise<void> => new Promise((release) => resolve(release));
    navigator.locks
      .request(`sparkloom-work-${id}`, signal === undefined ? {} : { signal }, hold)
      .catch(() => resolve(undefined));
  });
}

/** False if it is open in a tab. */
export async function deleteUnlessOpen(id: string): Promise<boolean> {
  const release = await lock(id, AbortSignal.timeout(LOCK_WAIT_MS));
  if (release !== undefined) await deleteWork(id).finally(release);
  return release !== undefined;
}

export class Keeper {
  /** Of the work that it writes to, once there is one. */
  id: string | undefined;
  onError: (error: unknown) => void = () => {};
  onNewWork: (id: string) => void = () => {};
  private release: Promise<(() => void) | undefined> | undefined;
  private readonly firstDrafts: string;
  private hasFailed = false;

  /** `prefix` starts the ids of an embedded editor's work, which it finds again by that. */
  constructor(
    readonly files: Files,
    public progress: Progress,
    private readonly prefix?: string,
  ) {
    this.firstDrafts = JSON.stringify(progress.drafts);
    files.listeners.add(() => {
      if (files.changed.size > 0 && (this.id !== undefined || prefix === undefined)) this.keep();
    });
  }

  static async reopen({ id, script, drafts }: Work, prefix?: string): Promise<Keeper> {
    const release = await lock(id, AbortSignal.timeout(LOCK_WAIT_MS));
    const keeper = new Keeper(new Files(await readFiles(id)), { script, drafts }, prefix);
    if (release !== undefined) [keeper.id, keeper.release] = [id, Promise.resolve(release)];
    return keeper;
  }

  note(progress: Progress): void {
    this.progress = progress;
    if (this.id !== undefined || JSON.stringify(progress.drafts) !== this.firstDrafts) this.keep();
  }

  keep(): void {
    const isNew = this.id === undefined;
    const id = (this.id ??= `${this.prefix ?? ''}${crypto.randomUUID()}`);
    if (isNew) {
      // With no limit on the wait: a busy page would give up on a lock that nobody else wants.
      this.release = lock(id);
      this.onNewWork(id);
    }
    const changed = this.files.all().filter(([path]) => isNew || this.hasFailed || this.files.changed.has(path));
    this.files.changed.clear();
    writeWork({ id, ...this.progress, isEmbedded: this.prefix !== undefined }, changed).then(
      () => (this.hasFailed = false),
      (error) => {
        if (!this.hasFailed) this.onError(error);
        this.hasFailed = true;
      },
    );
  }

  /** Whether the last change is lost if the tab closes. */
  get isAtRisk(): boolean {
    return this.hasFailed;
  }

  close(): void {
    void this.release?.then((release) => release?.());
  }
}
