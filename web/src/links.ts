// Work that comes as text: a bundle, or one script. It is not kept until the user changes it.

import { Files } from './files';
import { Keeper } from './keeper';
import type { Runtime } from './runtime';

export function keeperOfBundle(runtime: Runtime, text: string, prefix?: string): Keeper {
  const files = runtime.call(undefined, ({ bindings }) => bindings.unpack(text)) ?? 'this link cannot be read';
  if (typeof files === 'string') throw new Error(files);
  return new Keeper(new Files(files), { script: files[0]?.[0] ?? '', drafts: [] }, prefix);
}

export function keeperOfText(text: string, prefix?: string): Keeper {
  const script = 'script.rhai';
  return new Keeper(new Files([[script, new TextEncoder().encode(text)]]), { script, drafts: [] }, prefix);
}
