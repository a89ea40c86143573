import type { App } from '../app.js';
import { pageElement } from './dom.js';

type Keys = Readonly<Record<string, () => void>>;

const ZOOM_STEP = 1.3;

/** The keyboard, and the buttons that do the same. */
export function bindControls(app: App): void {
  const search = pageElement('input', 'search');
  const canvas = pageElement('div', 'canvas');
  const panel = pageElement('aside', 'panel');
  const rows = (): HTMLElement[] => [...panel.querySelectorAll<HTMLElement>('li a')];
  const focusRow = (step: number): void => {
    const all = rows();
    const current = all.findIndex((row) => row.matches(':focus'));
    all[current + step]?.focus();
  };
  const zoomIn = (): void => app.canvas.zoomBy(ZOOM_STEP);
  const zoomOut = (): void => app.canvas.zoomBy(1 / ZOOM_STEP);
  const fit = (): void => app.canvas.fit();
  const dismiss = (): void => {
    app.dismiss();
    canvas.focus();
  };

  pageElement('button', 'zoom-in').onclick = zoomIn;
  pageElement('button', 'zoom-out').onclick = zoomOut;
  pageElement('button', 'fit').onclick = fit;
  // Cytoscape cancels the press that would move the focus.
  canvas.onclick = () => canvas.focus();

  const inSearch: Keys = {
    Escape: dismiss,
    ArrowDown: () => focusRow(1),
    Enter: () => {
      rows()[0]?.click();
      canvas.focus();
    },
  };
  const anywhere: Keys = {
    Escape: dismiss,
    '/': () => search.focus(),
    b: () => app.toggleBlast(),
    u: () => app.goUp(),
    '+': zoomIn,
    '=': zoomIn,
    '-': zoomOut,
    '0': fit,
  };
  const inPanel: Keys = { ...anywhere, ArrowUp: () => focusRow(-1), ArrowDown: () => focusRow(1) };
  const onCanvas: Keys = {
    ...anywhere,
    Enter: () => app.open(),
    ArrowLeft: () => app.move({ x: -1, y: 0 }),
    ArrowRight: () => app.move({ x: 1, y: 0 }),
    ArrowUp: () => app.move({ x: 0, y: -1 }),
    ArrowDown: () => app.move({ x: 0, y: 1 }),
  };

  function keysAt(target: EventTarget | null): Keys {
    if (target === search) return inSearch;
    if (target === canvas || target === document.body) return onCanvas;
    if (!(target instanceof Element) || target.closest('form, select')) return {};
    return panel.contains(target) ? inPanel : anywhere;
  }

  addEventListener('keydown', (event) => {
    const action = keysAt(event.target)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    action();
  });
}
