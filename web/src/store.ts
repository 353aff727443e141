// The work that this browser keeps, in IndexedDB.
//
// The database `sparkloom` has two stores. `works` has a `Work` for each, by its id. `files` has the content of each of
// their files, by the id and the path.

import type { Bytes, Progress } from './protocol';

/** Of the format. Work of another version is left alone. */
const VERSION = 1;

export interface Work extends Progress {
  version: number;
  id: string;
  /** In milliseconds since 1970. */
  changedAt: number;
  /** Whether it was typed into an element on some other page. */
  isEmbedded: boolean;
}

let database: IDBDatabase | undefined;

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('the browser gave no reason'));
  });
}

async function open(): Promise<IDBDatabase> {
  if (database !== undefined) return database;
  const request = indexedDB.open('sparkloom', 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore('works', { keyPath: 'id' });
    request.result.createObjectStore('files');
  };
  const opened = await result(request);
  opened.onclose = () => (database = undefined);
  return (database = opened);
}

/** The keys of a work's files. An array sorts after every string. */
function filesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

/** It is committed at once, so that a reload in the next instant loses nothing. */
async function change(job: (works: IDBObjectStore, files: IDBObjectStore) => void): Promise<void> {
  const transaction = (await open()).transaction(['works', 'files'], 'readwrite');
  job(transaction.objectStore('works'), transaction.objectStore('files'));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error ?? new Error('the browser gave no reason'));
  });
}

/** The newest first. */
export async function listWorks(): Promise<Work[]> {
  const works = await result<Work[]>(
    (await open()).transaction('works').objectStore('works').getAll() as IDBRequest<Work[]>,
  );
  return works.filter((work) => work.version === VERSION).sort((a, b) => b.changedAt - a.changedAt);
}

export async function readFiles(id: string): Promise<[string, Bytes][]> {
  const store = (await open()).transaction('files').objectStore('files');
  const [keys, contents] = await Promise.all([
    result(store.getAllKeys(filesOf(id))),
    result(store.getAll(filesOf(id))),
  ]);
  return keys.map((key, index) => [(key as [string, string])[1], contents[index] as Bytes]);
}

export function writeWork(work: Omit<Work, 'version' | 'changedAt'>, changed: [string, Bytes][]): Promise<void> {
  return change((works, files) => {
    works.put({ ...work, version: VERSION, changedAt: Date.now() } satisfies Work);
    for (const [path, bytes] of changed) files.put(bytes, [work.id, path]);
  });
}

export function deleteWork(id: string): Promise<void> {
  return change((works, files) => {
    works.delete(id);
    files.delete(filesOf(id));
  });
}
