// Gives the editor the pointer, fingers, keys, text and the clipboard.

import { make } from './dom';
import type { Caret, PageEvent } from './protocol';
import { placeOf } from './view';

/** The text field is never empty, or an on-screen keyboard would not tell of a backspace. */
const FILLER = '\u200b';
/** For a wheel that counts lines or pages. */
const WHEEL_PIXELS = [1, 20, 400];
/** The keys that the editor takes along with Ctrl or Cmd. The browser keeps the others. */
const SHORTCUTS = [
  's',
  'o',
  'e',
  'f',
  'h',
  'b',
  'i',
  '/',
  '.',
  ' ',
  'z',
  'y',
  'a',
  'g',
  'p',
  'backspace',
  'delete',
  'home',
  'end',
  'arrowleft',
  'arrowright',
  'arrowup',
  'arrowdown',
];
const BROWSER_KEYS = ['F5', 'F11', 'F12'];

export interface Listener {
  hear(event: PageEvent): void;
  /** Draws at once: some browsers give the keyboard, the clipboard or a picker only during a click. */
  respond(): void;
}

export class Input {
  /** A hidden text field, which has the focus while the editor takes text. */
  readonly agent = make('textarea', {
    className: 'agent',
    value: FILLER,
    tabIndex: -1,
    spellcheck: false,
    autocapitalize: 'off',
    autocomplete: 'off',
    ariaLabel: 'Script',
  });
  private isTyping = false;
  private isComposing = false;
  private modifiers = '';

  /** An embedded editor leaves Tab to the page, unless it is taking text. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly listener: Listener,
    private readonly isEmbedded: boolean,
  ) {
    this.agent.setAttribute('autocorrect', 'off');
    this.listenToPointers();
    this.listenToText();
    for (const element of [canvas, this.agent]) {
      element.onkeydown = element.onkeyup = (event) => this.onKey(event);
      element.onfocus = element.onblur = () =>
        queueMicrotask(() => listener.hear({ type: 'focus', focused: this.hasFocus() }));
    }
  }

  private hasFocus(): boolean {
    return document.hasFocus() && [this.canvas, this.agent].some((element) => element.matches(':focus'));
  }

  private noteModifiers({
    altKey: alt,
    ctrlKey: ctrl,
    shiftKey: shift,
    metaKey: meta,
  }: MouseEvent | KeyboardEvent): void {
    const event = { type: 'modifiers', alt, ctrl, shift, meta } as const;
    if (JSON.stringify(event) !== this.modifiers) this.listener.hear(event);
    this.modifiers = JSON.stringify(event);
  }

  private listenToPointers(): void {
    const { canvas, listener } = this;
    const onPointer = (event: PointerEvent, phase: 'start' | 'move' | 'end'): void => {
      const place = placeOf(event, canvas);
      const isFinger = event.pointerType === 'touch';
      this.noteModifiers(event);
      if (isFinger) listener.hear({ type: 'touch', id: Math.abs(event.pointerId), phase, ...place });
      // The first finger is the pointer too.
      if (!event.isPrimary) return;
      listener.hear({ type: 'move', ...place });
      if (phase !== 'move' || event.button >= 0) {
        const pressed = phase === 'move' ? (event.buttons & ([1, 4, 2][event.button] ?? 0)) !== 0 : phase === 'start';
        listener.hear({ type: 'button', button: Math.max(event.button, 0), pressed, ...place });
      }
      if (phase === 'end') listener.respond();
      if (phase === 'end' && isFinger) listener.hear({ type: 'leave' });
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      (this.isTyping ? this.agent : canvas).focus({ preventScroll: true });
      onPointer(event, 'start');
    };
    canvas.onpointermove = (event) => onPointer(event, 'move');
    canvas.onpointerup = canvas.onpointercancel = (event) => onPointer(event, 'end');
    canvas.onpointerleave = () => listener.hear({ type: 'leave' });
    // These would move the focus away from the text field, or open a menu.
    for (const type of ['mousedown', 'contextmenu']) canvas.addEventListener(type, (event) => event.preventDefault());
    const onWheel = (event: WheelEvent): void => {
      if (this.isEmbedded && !this.hasFocus()) return;
      event.preventDefault();
      const unit = WHEEL_PIXELS[event.deltaMode] ?? 1;
      const way = { x: event.deltaX * unit, y: event.deltaY * unit };
      listener.hear(
        event.ctrlKey
          ? { type: 'zoom', factor: Math.exp(-Math.min(Math.max(way.y / 100, -0.3), 0.3)) }
          : { type: 'wheel', ...way },
      );
    };
    canvas.addEventListener('wheel', onWheel, { passive: false });
  }

  onKey(event: KeyboardEvent): void {
    this.noteModifiers(event);
    const { key, code, repeat } = event;
    const pressed = event.type === 'keydown';
    // Windows reports AltGr as Ctrl with Alt.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const letter = /^Key/.test(code) && !/^[a-z]$/i.test(key) ? code.slice(3).toLowerCase() : key.toLowerCase();
    if (event.isComposing || event.keyCode === 229 || BROWSER_KEYS.includes(key)) return;
    if (key === 'Tab' && this.isEmbedded && !this.isTyping) return;
    if (isShortcut && (letter === 'c' || letter === 'x') && !event.shiftKey) {
      event.preventDefault();
      if (pressed) this.listener.hear({ type: letter === 'c' ? 'copy' : 'cut' });
      return this.listener.respond();
    }
    if (isShortcut && !SHORTCUTS.includes(letter)) return;
    this.listener.hear({ type: 'key', key, code, pressed, repeat });
    // A letter comes as text too: through the text field, or from here if a click is about to give that the focus.
    const isLetter = !isShortcut && [...key].length === 1;
    if (event.target === this.agent && (isLetter || key === 'Dead')) return;
    if (isLetter && pressed) this.listener.hear({ type: 'text', text: key });
    event.preventDefault();
  }

  private listenToText(): void {
    const { agent, listener } = this;
    const typed = (): string => agent.value.replace(FILLER, '');
    agent.addEventListener('compositionstart', () => (this.isComposing = true));
    agent.addEventListener('compositionupdate', ({ data }) => listener.hear({ type: 'compose', text: data }));
    agent.addEventListener('compositionend', ({ data }) => {
      if (this.isComposing) listener.hear({ type: 'commit', text: data });
      this.isComposing = false;
      agent.value = FILLER;
    });
    agent.addEventListener('input', () => {
      if (this.isComposing) return;
      // An on-screen keyboard tells of these two only by what they do.
      const key = agent.value === '' ? 'Backspace' : typed() === '\n' ? 'Enter' : undefined;
      if (key !== undefined)
        for (const pressed of [true, false]) listener.hear({ type: 'key', key, code: key, pressed, repeat: false });
      else if (typed() !== '') listener.hear({ type: typed().includes('\n') ? 'paste' : 'text', text: typed() });
      agent.value = FILLER;
    });
    agent.onpaste = (event) => {
      event.preventDefault();
      listener.hear({ type: 'paste', text: event.clipboardData?.getData('text/plain') ?? '' });
    };
  }

  /** Moves the text field to the editor's cursor, where an input method shows its candidates. */
  follow(caret: Caret | null): void {
    const starts = caret !== null && !this.isTyping;
    const ends = caret === null && this.isTyping;
    this.isTyping = caret !== null;
    if (caret !== null) Object.assign(this.agent.style, { left: `${caret.x}px`, top: `${caret.y}px` });
    if (this.isComposing && (ends || caret?.interrupts)) {
      this.isComposing = false;
      this.agent.value = FILLER;
    }
    if ((starts || ends) && this.hasFocus()) (starts ? this.agent : this.canvas).focus({ preventScroll: true });
  }
}
