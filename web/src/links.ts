// Work that comes whole: a bundle, a zip or one script. It is not kept until the user changes it.

import { Files } from './files';
import { Keeper } from './keeper';
import type { Bytes } from './protocol';
import type { Runtime } from './runtime';

function keeperOf(files: [string, Bytes][] | string, prefix?: string): Keeper {
  if (typeof files === 'string') throw new Error(files);
  return new Keeper(new Files(files), { script: files[0]?.[0] ?? '', drafts: [] }, prefix);
}

export function keeperOfBundle(runtime: Runtime, text: string, prefix?: string): Keeper {
  return keeperOf(
    runtime.call(undefined, ({ bindings }) => bindings.unpack(text)) ?? 'this link cannot be read',
    prefix,
  );
}

export function isZip(path: string): boolean {
  return /\.zip$/i.test(path);
}

export function keeperOfZip(runtime: Runtime, zip: Bytes, prefix?: string): Keeper {
  return keeperOf(runtime.call(undefined, ({ bindings }) => bindings.unzip(zip)) ?? 'this zip cannot be read', prefix);
}

export function keeperOfText(text: string, prefix?: string): Keeper {
  const script = 'script.rhai';
  return new Keeper(new Files([[script, new TextEncoder().encode(text)]]), { script, drafts: [] }, prefix);
}
