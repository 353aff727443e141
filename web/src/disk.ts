// Files from the user's disk, by drop or picker. Where the browser can, they are watched; they are never written.

import { make } from './dom';
import { type Files, MOST_BYTES } from './files';
import type { Bytes } from './protocol';

export const CAN_WATCH = 'FileSystemObserver' in globalThis;

/** What the user has chosen. */
export interface Choice {
  /** The files themselves, or the scripts at the top of a folder. */
  names: string[];
  /** Also finds anything else in a folder. */
  find(path: string): Promise<File | undefined>;
  handles: FileSystemHandle[];
}

export function isScript(path: string): boolean {
  return /\.rhai$/i.test(path);
}

/** Of several scripts, the first that no other imports. */
export async function mainScript(choice: Choice): Promise<string | undefined> {
  const scripts = choice.names.filter(isScript).sort();
  const texts = await Promise.all(scripts.map(async (name) => (await choice.find(name))?.slice(0, 1 << 16).text()));
  const imports = [...texts.join('\n').matchAll(/\bimport\s+"(?:\.\/)?([^"]+?)(?:\.rhai)?"/g)];
  const imported = new Set(imports.map(([, name]) => `${name}.rhai`));
  return scripts.find((name) => name === 'main.rhai') ?? scripts.find((name) => !imported.has(name)) ?? scripts[0];
}

function ofFiles(list: File[]): Choice {
  const paths = new Map(list.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name, file]));
  const isFolder = list.some((file) => file.webkitRelativePath !== '');
  const names = [...paths.keys()].filter((path) => !isFolder || (isScript(path) && !path.includes('/')));
  return { names, find: (path) => Promise.resolve(paths.get(path)), handles: [] };
}

async function findIn(folder: FileSystemDirectoryHandle, path: string): Promise<File> {
  const names = path.split('/');
  const last = names.pop() ?? '';
  for (const name of names) folder = await folder.getDirectoryHandle(name);
  return (await folder.getFileHandle(last)).getFile();
}

/** A folder that is chosen alone is the root. Among other things it keeps its name. */
async function ofHandles(handles: FileSystemHandle[]): Promise<Choice> {
  const [first] = handles;
  if (handles.length === 1 && first instanceof FileSystemDirectoryHandle) {
    const names: string[] = [];
    for await (const name of first.keys()) if (isScript(name)) names.push(name);
    return { names, find: (path) => findIn(first, path), handles };
  }
  const find = async (path: string): Promise<File | undefined> => {
    const [name, ...rest] = path.split('/');
    const handle = handles.find((each) => each.name === name);
    if (handle instanceof FileSystemDirectoryHandle) return findIn(handle, rest.join('/'));
    return handle instanceof FileSystemFileHandle && rest.length === 0 ? handle.getFile() : undefined;
  };
  return { names: handles.filter(({ kind }) => kind === 'file').map(({ name }) => name), find, handles };
}

/** Nothing if the user cancels. */
export async function pick(folder: boolean): Promise<Choice | undefined> {
  if (CAN_WATCH && window === top) {
    const handles = folder ? showDirectoryPicker().then((handle) => [handle]) : showOpenFilePicker({ multiple: true });
    return handles.then(ofHandles, () => undefined);
  }
  return new Promise((resolve) => {
    const input = make('input', { type: 'file', multiple: true, webkitdirectory: folder });
    input.onchange = () => resolve(ofFiles([...(input.files ?? [])]));
    input.oncancel = () => resolve(undefined);
    input.click();
  });
}

export async function ofDrop({ items, files }: DataTransfer): Promise<Choice> {
  // Both are emptied when the event ends.
  const plain = ofFiles([...files]);
  const asked = CAN_WATCH
    ? [...items].filter(({ kind }) => kind === 'file').map((item) => item.getAsFileSystemHandle())
    : [];
  const handles = (await Promise.all(asked)).filter((handle) => handle != null);
  return handles.length > 0 ? ofHandles(handles) : plain;
}

/** Puts the choice among a view's files, and keeps them up to date until `signal` aborts. */
export async function takeIn(choice: Choice, files: Files, signal: AbortSignal): Promise<void> {
  const stamps = new Map<string, string>();
  const readIfChanged = async (path: string): Promise<Bytes | undefined> => {
    const file = await choice.find(path);
    if (file === undefined || stamps.get(path) === `${file.lastModified} ${file.size}`) return undefined;
    if (file.size > MOST_BYTES) throw new Error(`\`${path}\` is larger than the limit of ${MOST_BYTES >> 20} MiB`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    stamps.set(path, `${file.lastModified} ${file.size}`);
    if (choice.handles.length > 0) files.watched.add(path);
    return bytes;
  };
  const update = async (path: string): Promise<void> => {
    const bytes = await readIfChanged(path);
    if (bytes !== undefined) files.set(path, bytes);
  };
  await Promise.all(choice.names.map(update));
  const earlier = files.source;
  files.source = async (path) => (await readIfChanged(path).catch(() => undefined)) ?? earlier?.(path);
  files.seekAgain();
  if (choice.handles.length === 0) return;

  let looking = Promise.resolve();
  // A file that is gone may be in the middle of a save, so its last content stays.
  const look = (): void => {
    looking = looking.then(() => Promise.allSettled([...stamps.keys()].map(update))).then(() => files.seekAgain());
  };
  const observer = new FileSystemObserver(look);
  signal.addEventListener('abort', () => observer.disconnect());
  // Shared folders send no events.
  addEventListener('focus', look, { signal });
  await Promise.all(
    choice.handles.map((handle) => observer.observe(handle, { recursive: handle.kind === 'directory' })),
  );
}
