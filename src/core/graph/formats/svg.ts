import { UserError } from '../../objects/errors.js';
import { FONT, toDot } from './dot.js';
import { arranged } from './layout.js';
import type { Picture } from './picture.js';

/** Layout time grows much faster than the graph, and nobody could read the result. */
const MOST_NODES = 1000;
const MOST_EDGES = 3000;

/** Draws with Graphviz, compiled to WebAssembly. */
export async function toSvg(picture: Picture): Promise<string> {
  const { nodes, edges } = picture;
  if (nodes.length > MOST_NODES || edges.length > MOST_EDGES) {
    const size = `${nodes.length} objects and ${edges.length} edges`;
    throw new UserError(
      `A picture holds at most ${MOST_NODES} objects and ${MOST_EDGES} edges, but this has ${size}.`,
      {
        code: 'graph/too-large',
        next: 'Show less with --level, --root, --only-namespace, --kind or --selector.',
      },
    );
  }
  const { instance } = await import('@viz-js/viz');
  const svg = (await instance()).renderString(toDot(arranged(picture)), { format: 'svg' });
  return svg.replaceAll(`font-family="${FONT}"`, `font-family="${FONT},DejaVu Sans,sans-serif"`);
}
