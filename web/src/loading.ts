// Gets a WebAssembly module and its bindings: from the site, or from the page that they were saved in.

import { make } from './dom';
import type { Bytes } from './protocol';

export type ModuleName = 'window' | 'player';
export type Bindings = typeof import('./generated/window');

export interface Loaded {
  name: ModuleName;
  module: WebAssembly.Module;
  bindings: () => Bindings;
  /** As it was downloaded. */
  gzip: Bytes;
}

export const NO_WEBGPU =
  'Sparkloom needs WebGPU, which this browser does not offer. It is in Chrome and Edge from version 113, on ' +
  'Chromebooks, in Chrome on Android from 121, in Safari from 26, and in Firefox on Windows and on Apple silicon.';

/** The folder of the script that is running. */
export const SITE = new URL(
  '.',
  document.currentScript?.getAttribute('src') ? (document.currentScript as HTMLScriptElement).src : location.href,
);

export function addressOf(file: string): string {
  return new URL(`${file}?${BUILD.version}`, SITE).href;
}

export async function fetchWhole(file: string, onBytes?: (count: number) => void): Promise<Bytes> {
  const response = await fetch(addressOf(file));
  if (!response.ok || response.body === null) throw new Error(`the server has no \`${file}\``);
  let count = 0;
  const counting = new TransformStream<Bytes, Bytes>({
    transform(chunk, controller) {
      onBytes?.((count += chunk.length));
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counting)).arrayBuffer());
}

function unzipped(gzip: Bytes): ReadableStream<Bytes> {
  return new Blob([gzip]).stream().pipeThrough(new DecompressionStream('gzip'));
}

function runScript(file: string): Promise<unknown> {
  return new Promise((onload, reject) => {
    document.head.append(
      make('script', {
        src: addressOf(file),
        onload,
        onerror: () => reject(new Error(`the server has no \`${file}\``)),
      }),
    );
  });
}

function decodeBase64(text: string): Bytes {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** A saved page holds the larger module, which has all the fonts. */
export async function load(wanted: ModuleName, onProgress: (fraction: number) => void): Promise<Loaded> {
  if (!isSecureContext)
    throw new Error('Browsers offer WebGPU only at an https:// address, on localhost, or in a saved page.');
  if (!('gpu' in navigator)) throw new Error(NO_WEBGPU);
  const saved = document.getElementById('sparkloom-module')?.textContent;
  const name = saved ? 'window' : wanted;
  const [gzip] = saved
    ? [decodeBase64(saved)]
    : await Promise.all([
        fetchWhole(`${name}.bin`, (count) => onProgress(count / BUILD.bytes[name])),
        runScript(`${name}.js`),
      ]);
  const module = await WebAssembly.compileStreaming(
    new Response(unzipped(gzip), { headers: { 'content-type': 'application/wasm' } }),
  );
  const bindings = globalThis.sparkloomBindings?.[name];
  if (bindings === undefined) throw new Error(`\`${name}.js\` is damaged`);
  return { name, module, bindings, gzip };
}
