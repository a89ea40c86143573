import cytoscape, { type Core, type NodeSingular } from 'cytoscape';
import type { Scene } from '../scene/scene.js';
import { elementsOf } from './elements.js';
import type { Point } from './layout.js';
import { stylesheet } from './stylesheet.js';

const MARGIN = 32;
/** An arrow key prefers a box straight ahead to a nearer one off to the side. */
const SIDEWAYS_COST = 4;
/** A picture opens at a size that can be read, even if only a part of it then fits. */
const OPENING_ZOOM = { least: 0.85, most: 1.25 };

interface CanvasEvents {
  /** With no id, the background was clicked. */
  onClick(id?: string): void;
  /** Its first click has been reported, and its second is not. */
  onDoubleClick(): void;
  onResize(): void;
  /** The picture has changed or moved, and this many of its boxes lie outside the window. */
  onOutOfSight(count: number): void;
}

export interface Emphasis {
  chosen?: string;
  /** The boxes that stand out while the others fade. Without it, none fades. */
  highlighted?: ReadonlySet<string>;
  isBlast?: boolean;
}

/** The drawing. It knows boxes only by their ids. */
export class Canvas {
  readonly #cy: Core;
  #drawn?: { picture: string; subject: string; size: string };
  /** The viewport as the page last set it. */
  #framed?: string;
  /** The viewport as `fit` last set it. */
  #fitted?: string;

  constructor(container: HTMLElement, { onClick, onDoubleClick, onResize, onOutOfSight }: CanvasEvents) {
    const cy = cytoscape({
      container,
      style: stylesheet(),
      minZoom: 0.03,
      maxZoom: 2.5,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
    });
    cy.on('tap', ({ target, originalEvent }) => {
      if (originalEvent.detail < 2) onClick(target === cy ? undefined : target.id());
    });
    new ResizeObserver(onResize).observe(container);
    // Cytoscape's own double tap would also take two quick clicks on different boxes for one.
    container.ondblclick = onDoubleClick;
    cy.on('mouseover mouseout', '.box', ({ type }) =>
      container.classList.toggle('on-box', type === 'mouseover'),
    );
    cy.on('render', () => {
      const { x1, y1, x2, y2 } = cy.extent();
      const isOutside = ({ x, y }: Point): boolean => x < x1 || x > x2 || y < y1 || y > y2;
      onOutOfSight(cy.nodes('.box').filter((box) => isOutside(box.position())).length);
    });
    this.#cy = cy;
  }

  restyle(): void {
    this.#cy.style(stylesheet());
  }

  /**
   * Lays out only if the picture or its room has changed. It is framed anew if it has another subject, or if
   * the reader has not moved it, so that a live update keeps a chosen zoom and position.
   */
  draw(scene: Scene, subject: string, chosen?: string): void {
    const cy = this.#cy.resize();
    const frame = { width: cy.width(), height: cy.height() };
    const size = JSON.stringify(frame);
    const picture = JSON.stringify([scene.boxes.map(({ members, ...looks }) => looks), scene.arrows]);
    const last = this.#drawn;
    const isFitted = this.#viewport === this.#fitted;
    const isFramed = this.#viewport === this.#framed;
    this.#drawn = { picture, subject, size };
    const needsLayout = picture !== last?.picture || (size !== last.size && (isFitted || isFramed));
    if (needsLayout) {
      cy.elements().remove();
      cy.add(elementsOf(scene, frame));
    }
    if (subject !== last?.subject) this.#frame(chosen);
    else if (needsLayout && isFitted) this.fit();
    else if (needsLayout && isFramed) this.#frame(chosen);
  }

  get #viewport(): string {
    return JSON.stringify([this.#cy.zoom(), this.#cy.pan()]);
  }

  highlight({ chosen = '', highlighted, isBlast }: Emphasis): void {
    const cy = this.#cy;
    const box = cy.getElementById(chosen);
    const nodes = cy.nodes().filter((node) => highlighted?.has(node.data('box')) === true);
    const edges = nodes.edgesWith(isBlast || box.empty() ? nodes : box);
    cy.batch(() => {
      cy.elements().removeClass('chosen near hit dim');
      box.addClass('chosen');
      const bright = nodes.union(edges).addClass(isBlast ? 'hit' : 'near');
      if (highlighted) bright.absoluteComplement().addClass('dim');
    });
  }

  #frame(chosen?: string): void {
    const cy = this.#cy;
    const fitting = cy.fit(undefined, MARGIN).zoom();
    cy.zoom(Math.min(Math.max(fitting, OPENING_ZOOM.least), OPENING_ZOOM.most)).center();
    const { x1, y1 } = cy.elements().renderedBoundingBox();
    if (fitting < OPENING_ZOOM.least) cy.panBy({ x: Math.max(0, MARGIN - x1), y: Math.max(0, MARGIN - y1) });
    if (chosen !== undefined) this.reveal(chosen);
    this.#framed = this.#viewport;
    this.#fitted = undefined;
  }

  fit(): void {
    this.#cy.resize().fit(undefined, MARGIN);
    this.#fitted = this.#viewport;
  }

  zoomBy(factor: number): void {
    const cy = this.#cy;
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  /** Moves the picture only if the box is out of sight. */
  reveal(id: string): void {
    const cy = this.#cy;
    const box = cy.getElementById(id);
    const { x1, y1, x2, y2 } = box.renderedBoundingBox();
    if (x1 < 0 || y1 < 0 || x2 > cy.width() || y2 > cy.height()) cy.center(box);
  }

  /** The box to which an arrow key leads. From nowhere, that is the one nearest the top left. */
  nextBox(from: string | undefined, direction: Point): string | undefined {
    const start = this.#cy.getElementById(from ?? '');
    const distanceTo = (node: NodeSingular): number => {
      const { x, y } = node.position();
      if (start.empty()) return x + y;
      const [dx, dy] = [x - start.position('x'), y - start.position('y')];
      const ahead = dx * direction.x + dy * direction.y;
      const aside = Math.abs(dx * direction.y - dy * direction.x);
      return ahead > 1 ? ahead + SIDEWAYS_COST * aside : Number.POSITIVE_INFINITY;
    };
    const { value, ele } = this.#cy.nodes('.box').min(distanceTo);
    return Number.isFinite(value) ? ele.id() : undefined;
  }
}
