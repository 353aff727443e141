// Builds the site into `target/web/`.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { type BuildOptions, buildSync } from 'esbuild';

import { ROOT, SITE, TARGET, WEB } from './folders';

const GENERATED = join(WEB, 'src/generated');
const WASM = 'wasm32-unknown-unknown';

function cargo(...args: string[]): void {
  execFileSync('cargo', args, { cwd: ROOT, stdio: 'inherit' });
}

function bundle(entry: string, options: BuildOptions = {}): string {
  const built = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: 'es2022',
    write: false,
    loader: { '.css': 'text' },
    logOverride: { 'empty-import-meta': 'silent' },
    ...options,
  });
  return built.outputFiles?.[0]?.text ?? '';
}

/** Leaves a file that has not changed alone, so that the program which embeds it is not built again. */
function publish(name: string, content: string | Buffer): void {
  const path = join(SITE, name);
  if (!readFileSync(path, { flag: 'a+' }).equals(Buffer.from(content))) writeFileSync(path, content);
}

/**
 * The module is shipped in gzip, so its size rests on no setting of the server's. Its bindings are wrapped in a
 * function, so that a page can start afresh after a crash.
 */
function buildModule(name: string): Buffer {
  cargo('build', '--locked', '--profile', 'wasm', '--target', WASM, '--package', `sparkloom-${name}`);
  const built = join(TARGET, WASM, 'wasm', `sparkloom_${name}.wasm`);
  cargo(
    'run',
    '--locked',
    '--quiet',
    '--profile',
    'tool',
    '--package',
    'sparkloom-bindgen',
    '--',
    built,
    GENERATED,
    name,
  );
  const code = bundle(join(GENERATED, `${name}.js`), { format: 'cjs' });
  publish(
    `${name}.js`,
    `(globalThis.sparkloomBindings??={}).${name}=()=>{const module={};${code};return module.exports};`,
  );
  const module = gzipSync(readFileSync(join(GENERATED, `${name}_bg.wasm`)), { level: 9 });
  publish(`${name}.bin`, module);
  return module;
}

function publishFontLicences(): void {
  const options = { cwd: ROOT, encoding: 'utf8', maxBuffer: 1 << 26 } as const;
  const metadata = execFileSync(
    'cargo',
    ['metadata', '--locked', '--format-version=1', '--filter-platform', WASM],
    options,
  );
  const { packages } = JSON.parse(metadata) as { packages: { name: string; manifest_path: string }[] };
  const folder = join(packages.find(({ name }) => name === 'epaint_default_fonts')?.manifest_path ?? '', '../fonts');
  publish('fonts/maths.txt', readFileSync(join(ROOT, 'fonts/maths.txt')));
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.txt'))) {
    publish(`fonts/${name}`, readFileSync(join(folder, name)));
  }
}

mkdirSync(join(SITE, 'fonts'), { recursive: true });
publishFontLicences();
const modules = { window: buildModule('window'), player: buildModule('player') };
const version = createHash('sha256').update(modules.window).update(modules.player).digest('hex').slice(0, 12);
const define = {
  BUILD: JSON.stringify({ version, bytes: { window: modules.window.length, player: modules.player.length } }),
};
publish('site.js', bundle(join(WEB, 'src/site.ts'), { define }));
publish('sparkloom.js', bundle(join(WEB, 'src/element.ts'), { define }));
publish('offline.js', bundle(join(WEB, 'src/worker/offline.ts')));
publish('index.html', readFileSync(join(WEB, 'src/index.html'), 'utf8').replace('{version}', version));
for (const licence of ['LICENSE-MIT', 'LICENSE-APACHE']) copyFileSync(join(ROOT, licence), join(SITE, licence));
for (const [name, module] of Object.entries(modules))
  console.error(`${name}.bin: ${(module.length / 1e6).toFixed(2)} MB`);
