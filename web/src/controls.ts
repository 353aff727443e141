// The title, notes, sliders and buttons under an embedded scene.

import { make } from './dom';
import type { Action, Description, Note, Param } from './protocol';

type Act = (action: Action) => void;

function paragraph({ marker, isTask, runs }: Note): HTMLElement {
  const parts = runs.map(({ text, tags }) => tags.reduce<Node | string>((inner, tag) => make(tag, {}, inner), text));
  return make('p', { className: isTask ? 'try' : '' }, marker && `${marker} `, ...parts);
}

function short(value: number): string {
  return String(Number(value.toPrecision(4)));
}

function numberFields(param: Param, change: (value: number[]) => void): HTMLElement[] {
  const [min, max] = param.kind === 'number' && param.range ? param.range.map(String) : [];
  const type = min === undefined ? 'number' : 'range';
  const fields = param.value.map((value) =>
    make('input', {
      type,
      min: min ?? '',
      max: max ?? '',
      step: String(param.step ?? 'any'),
      value: type === 'range' ? String(value) : short(value),
    }),
  );
  const readout = make('output');
  const show = (value: number[]): void => {
    readout.value = [...(type === 'range' ? value.map(short) : []), param.unit ?? ''].join(' ');
  };
  show(param.value);
  for (const field of fields) {
    field.oninput = () => {
      const value = fields.map((each) => each.valueAsNumber);
      if (!value.every(Number.isFinite)) return;
      show(value);
      change(value);
    };
  }
  return [...fields, readout];
}

function fieldsOf(param: Param, change: (value: number[]) => void): HTMLElement[] {
  if (param.kind === 'flag') {
    const box = make('input', { type: 'checkbox', checked: param.value[0] === 1 });
    box.oninput = () => change([Number(box.checked)]);
    return [box];
  }
  if (param.kind === 'color') {
    const bytes = param.value.map((part) =>
      Math.round(255 * Math.min(Math.max(part, 0), 1))
        .toString(16)
        .padStart(2, '0'),
    );
    const picker = make('input', { type: 'color', value: `#${bytes.join('')}` });
    picker.oninput = () => change([1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255));
    return [picker];
  }
  return numberFields(param, change);
}

export class Controls {
  readonly element = make('div', { className: 'controls' });
  private readonly title = make('strong');
  private readonly play = make('button', {}, 'Pause');
  private readonly notes = make('div');
  private readonly params = make('div', { className: 'params' });
  private readonly events = make('span', { className: 'row' });
  private isPlaying = true;
  /** What the fields were made from, less their values. */
  private shape = '';

  constructor(private readonly act: Act) {
    this.play.onclick = () => act({ type: 'play', playing: !this.isPlaying });
    const restart = make('button', { onclick: () => act({ type: 'restart' }) }, 'Restart');
    this.element.append(
      make('div', { className: 'row' }, this.title, this.events, restart, this.play),
      this.notes,
      this.params,
    );
  }

  showPlaying(isPlaying: boolean): void {
    if (isPlaying !== this.isPlaying) this.play.textContent = isPlaying ? 'Pause' : 'Resume';
    this.isPlaying = isPlaying;
  }

  describe({ title, notes, params, events }: Description): void {
    this.title.textContent = title;
    this.notes.replaceChildren(...notes.map(paragraph));
    // A slider that is being dragged must stay.
    const shape = JSON.stringify([params.map((param) => ({ ...param, value: null })), events]);
    if (shape === this.shape) return;
    this.shape = shape;
    const row = (param: Param): HTMLElement =>
      make(
        'label',
        {},
        param.label,
        ...fieldsOf(param, (value) => this.act({ type: 'param', name: param.name, value })),
      );
    this.params.replaceChildren(...params.map(row));
    this.events.replaceChildren(
      ...events.map(([name, caption]) => make('button', { onclick: () => this.act({ type: 'send', name }) }, caption)),
    );
  }
}
