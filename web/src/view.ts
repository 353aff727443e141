// A canvas that draws when it is asked to and can be seen, and otherwise costs nothing.

import { make } from './dom';
import type { Files } from './files';
import type { Device } from './generated/window';
import type { Point } from './protocol';
import type { Instance, Resident, Runtime } from './runtime';
import type { Status } from './status';

/** The time between two looks at a device that is at work. */
const POLL_MS = 2;

/** The module's side of a view. */
export interface Inner {
  refuse(reason: string): void;
  filesChanged(): void;
  replaceDevice(device: Device): void;
  work(): boolean;
  free(): void;
}

export abstract class View<I extends Inner> implements Resident {
  readonly canvas = make('canvas', { tabIndex: 0 });
  protected readonly closing = new AbortController();
  private inner: I | undefined;
  private isVisible = true;
  private frameRequest: number | undefined;
  private timer: { id: ReturnType<typeof setTimeout>; at: number } | undefined;
  private workTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    protected readonly runtime: Runtime,
    readonly files: Files,
    protected readonly status: Status,
  ) {}

  protected abstract create(instance: Instance): I;
  /** `size` is in device pixels, and `time` in seconds. */
  protected abstract draw(size: Uint32Array, scale: number, time: number): void;
  /** Called when it is out of sight. */
  protected abstract rest(): void;

  /** Starts it, once its canvas is in the document. */
  start(): void {
    const resized = new ResizeObserver(() => this.wake(0));
    const seen = new IntersectionObserver((entries) => {
      this.isVisible = entries.at(-1)?.isIntersecting ?? true;
      if (this.isVisible) this.wake(0);
      else this.rest();
    });
    const changed = (): void => {
      this.call((inner) => inner.filesChanged());
      this.wake(0);
    };
    for (const observer of [resized, seen]) observer.observe(this.canvas);
    this.files.listeners.add(changed);
    document.addEventListener('visibilitychange', () => this.rest(), { signal: this.closing.signal });
    this.closing.signal.addEventListener('abort', () => {
      for (const observer of [resized, seen]) observer.disconnect();
      this.files.listeners.delete(changed);
    });
    this.runtime.add(this);
  }

  close(): void {
    this.closing.abort();
    this.runtime.remove(this);
    this.call((inner) => inner.free());
    this.inner = undefined;
    this.canvas.remove();
  }

  protected call<T>(job: (inner: I) => T): T | undefined {
    const inner = this.inner;
    return inner && this.runtime.call(this, () => job(inner));
  }

  moveIn(instance: Instance, blame: string | undefined): void {
    this.inner = undefined;
    this.inner = this.create(instance);
    if (blame !== undefined) this.inner.refuse(blame);
    this.wake(0);
  }

  replaceDevice(device: Device): void {
    this.inner?.replaceDevice(device);
  }

  giveUp(message: string): void {
    this.status.fail(message);
  }

  wake(milliseconds: number): void {
    if (!this.isVisible || this.closing.signal.aborted) return;
    if (milliseconds <= 0) {
      this.frameRequest ??= requestAnimationFrame(() => {
        this.frameRequest = undefined;
        this.frame();
      });
      return;
    }
    const at = performance.now() + milliseconds;
    if (this.timer !== undefined && this.timer.at <= at) return;
    clearTimeout(this.timer?.id);
    const fire = (): void => {
      this.timer = undefined;
      this.wake(0);
    };
    this.timer = { id: setTimeout(fire, Math.ceil(milliseconds)), at };
  }

  protected frame(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0 || !this.runtime.hasDevice()) return;
    const size = Uint32Array.of(clientWidth, clientHeight).map((side) =>
      Math.max(1, Math.round(side * devicePixelRatio)),
    );
    this.draw(size, devicePixelRatio, performance.now() / 1000);
    this.workTimer ??= setTimeout(() => this.work(), POLL_MS);
  }

  private work(): void {
    const hasMore = this.isVisible && this.runtime.hasDevice() && this.call((inner) => inner.work());
    this.workTimer = hasMore ? setTimeout(() => this.work(), POLL_MS) : undefined;
  }
}

/** Where an event is on an element, which a slide show may have scaled. */
export function placeOf(event: MouseEvent, element: HTMLElement): Point {
  const { left, top, width } = element.getBoundingClientRect();
  const scale = element.clientWidth / width;
  return { x: (event.clientX - left) * scale, y: (event.clientY - top) * scale };
}
