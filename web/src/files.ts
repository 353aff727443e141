// The files that one view's scripts can read.

import type { Bytes } from './protocol';

/** As `ASSET_BYTES` in `src/limits.rs`. */
export const MOST_BYTES = 256 << 20;

/** Finds a file that a script asks for. The path has no `.` or `..`, and does not start with a slash. */
export type Source = (path: string) => Promise<Bytes | undefined>;

interface Entry {
  bytes: Bytes;
  version: number;
}

function isInside(path: string): boolean {
  return path.split('/').every((name) => !['', '.', '..'].includes(name) && !name.includes('\\'));
}

export class Files {
  /** Those that have been set since they were last kept. */
  readonly changed = new Set<string>();
  /** Those that follow a file on the user's disk, and so are read-only. */
  readonly watched = new Set<string>();
  readonly listeners = new Set<() => void>();
  source: Source | undefined;
  private readonly entries = new Map<string, Entry>();
  private readonly sought = new Set<string>();
  private searches = 0;
  private versions = 0;

  constructor(files: Iterable<[string, Bytes]> = []) {
    for (const [path, bytes] of files) this.entries.set(path, { bytes, version: ++this.versions });
  }

  /** Whether a missing file may yet arrive. */
  get isSearching(): boolean {
    return this.searches > 0;
  }

  paths(): string[] {
    return [...this.entries.keys()].sort();
  }

  all(): [string, Bytes][] {
    return [...this.entries].map(([path, { bytes }]) => [path, bytes]);
  }

  version(path: string): number | undefined {
    return this.entries.get(path)?.version;
  }

  /** A missing file is sought in the source, once. */
  read(path: string): Bytes | undefined {
    const entry = this.entries.get(path);
    if (entry === undefined && this.source && isInside(path) && !this.sought.has(path))
      void this.seek(this.source, path);
    return entry?.bytes;
  }

  private async seek(source: Source, path: string): Promise<void> {
    this.sought.add(path);
    this.searches++;
    const bytes = await source(path).catch(() => undefined);
    this.searches--;
    if (bytes !== undefined) this.set(path, bytes);
    else this.announce();
  }

  /** Seeks again what was not found. */
  seekAgain(): void {
    const missing = [...this.sought].filter((path) => !this.entries.has(path));
    this.sought.clear();
    for (const path of missing) this.read(path);
  }

  /** False if it is read-only. */
  write(path: string, bytes: Bytes): boolean {
    if (this.watched.has(path)) return false;
    this.set(path, bytes);
    return true;
  }

  set(path: string, bytes: Bytes): void {
    this.entries.set(path, { bytes, version: ++this.versions });
    this.changed.add(path);
    this.announce();
  }

  /** Listeners call the module, which may be the caller. */
  private announce(): void {
    queueMicrotask(() => this.listeners.forEach((listener) => listener()));
  }
}
