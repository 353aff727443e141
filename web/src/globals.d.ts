/** What the build knows of the modules. */
declare const BUILD: { version: string; bytes: Record<'window' | 'player', number> };

/** Each call gives bindings that hold no instance yet. */
// eslint-disable-next-line no-var -- only a `var` is a property of `globalThis`
declare var sparkloomBindings:
  Partial<Record<'window' | 'player', () => typeof import('./generated/window')>> | undefined;

/** Only desktop Chrome and Edge have it. */
declare class FileSystemObserver {
  constructor(callback: () => void);
  observe(handle: FileSystemHandle, options?: { recursive: boolean }): Promise<void>;
  disconnect(): void;
}

declare module '*.css' {
  const text: string;
  export default text;
}
