// What lies over a view that is not there yet: a progress bar, or why it cannot start.

import { make } from './dom';

export class Status {
  readonly element = make('div', { className: 'status', role: 'status' });
  private readonly bar = make('progress', { ariaLabel: 'Loading Sparkloom' });

  constructor() {
    this.element.append(make('p', {}, 'Sparkloom'), this.bar);
  }

  progress(fraction: number): void {
    this.bar.value = fraction;
  }

  hide(): void {
    this.element.hidden = true;
  }

  fail(message: string, ...more: Node[]): void {
    this.element.replaceChildren(make('p', {}, message.charAt(0).toUpperCase() + message.slice(1)), ...more);
    this.element.hidden = false;
  }
}
