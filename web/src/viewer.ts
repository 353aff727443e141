// A script that plays with its notes and sliders, and no editor.

import { Controls } from './controls';
import { make } from './dom';
import type { Files } from './files';
import type { Viewer } from './generated/window';
import type { Action, Point, ViewerOutput } from './protocol';
import type { Instance, Runtime } from './runtime';
import type { Status } from './status';
import { View, placeOf } from './view';

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 6;

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export class ViewerView extends View<Viewer> {
  readonly controls = new Controls((action) => this.act(action));
  readonly errors = make('pre', { className: 'errors', role: 'alert', hidden: true });
  private actions: Action[] = [];
  /** The time of the last frame, if time has been passing since. */
  private drawnAt: number | undefined;

  constructor(
    runtime: Runtime,
    files: Files,
    status: Status,
    private readonly script: string,
    fillsPage: boolean,
  ) {
    super(runtime, files, status);
    this.listenToPointers();
    const { signal } = this.closing;
    const onKey = ({ key, repeat }: KeyboardEvent): void => {
      if (!repeat) this.act({ type: 'key', name: key === ' ' ? 'Space' : key });
    };
    // The wheel is left to scroll the page around it. A pinch on a touchpad comes with Ctrl.
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey && !fillsPage) return;
      event.preventDefault();
      this.act({ type: 'zoom', amount: -Math.min(Math.max(event.deltaY / (event.ctrlKey ? 100 : 400), -0.3), 0.3) });
    };
    this.canvas.addEventListener('keydown', onKey, { signal });
    this.canvas.addEventListener('wheel', onWheel, { signal, passive: false });
    this.canvas.oncontextmenu = (event) => event.preventDefault();
  }

  private listenToPointers(): void {
    const held = new Map<number, Point>();
    let moved = 0;
    this.canvas.onpointerdown = (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      held.set(event.pointerId, placeOf(event, this.canvas));
      moved = held.size > 1 || event.button !== 0 ? Infinity : 0;
    };
    this.canvas.onpointermove = (event) => {
      const [place, before] = [placeOf(event, this.canvas), held.get(event.pointerId)];
      if (before === undefined) return this.act({ type: 'point', ...place });
      held.set(event.pointerId, place);
      moved += distance(place, before);
      const way = { x: (place.x - before.x) / held.size, y: (place.y - before.y) / held.size };
      const other = [...held.values()].find((each) => each !== place);
      if (other !== undefined)
        this.act({ type: 'zoom', amount: Math.log((distance(place, other) + 1) / (distance(before, other) + 1)) });
      const pans = other !== undefined || event.shiftKey || event.buttons > 1;
      if (moved >= CLICK_PIXELS) this.act({ type: pans ? 'pan' : 'turn', ...way });
    };
    this.canvas.onpointerup = (event) => {
      if (held.delete(event.pointerId) && moved < CLICK_PIXELS)
        this.act({ type: 'click', ...placeOf(event, this.canvas) });
    };
    this.canvas.onpointercancel = (event) => held.delete(event.pointerId);
  }

  private act(action: Action): void {
    this.actions.push(action);
    this.wake(0);
  }

  protected create({ bindings, device }: Instance): Viewer {
    return new bindings.Viewer(device, this.runtime.ownerFor(this), this.canvas, this.script);
  }

  protected rest(): void {
    this.drawnAt = undefined;
  }

  protected draw(size: Uint32Array, scale: number, time: number): void {
    const actions = JSON.stringify(this.actions.splice(0));
    const json = this.call((viewer) => viewer.frame(size, scale, time - (this.drawnAt ?? time), actions));
    if (json === undefined) return;
    const { description, errors, playing } = JSON.parse(json) as ViewerOutput;
    this.drawnAt = playing ? time : undefined;
    this.controls.showPlaying(playing);
    if (description !== null) this.controls.describe(description);
    if (errors !== null) this.errors.textContent = errors.join('\n\n');
    this.errors.hidden = this.errors.textContent === '' || this.files.isSearching;
    if (description !== null || !this.errors.hidden) this.status.hide();
  }
}
