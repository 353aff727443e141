// The projector's window, which holds nothing but a canvas.

import { make } from './dom';

export interface ProjectorListener {
  onKey(event: KeyboardEvent): void;
  onResize(): void;
  onClose(): void;
}

/** Nothing if the browser blocks it. A double click or F fills the screen. */
export function openProjector(canvas: HTMLCanvasElement, listener: ProjectorListener): Window | undefined {
  const popup = open('', '', 'popup,width=960,height=540');
  if (popup === null) return undefined;
  const page = popup.document;
  const fill = (): void => void (page.fullscreenElement ? page.exitFullscreen() : canvas.requestFullscreen());
  page.title = 'Projector - Sparkloom';
  page.body.append(make('style', {}, 'canvas { position: fixed; inset: 0; width: 100%; height: 100% }'), canvas);
  popup.ondblclick = fill;
  popup.onkeydown = (event) => (event.key === 'f' ? fill() : listener.onKey(event));
  popup.onkeyup = (event) => listener.onKey(event);
  popup.onresize = () => listener.onResize();
  popup.onpagehide = () => listener.onClose();
  return popup;
}
