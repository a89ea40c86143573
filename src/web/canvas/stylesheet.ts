import type { Css, StylesheetJson } from 'cytoscape';
import { ROLES } from '../../core/graph/formats/roles.js';
import { BOX_HEIGHT } from './islands.js';

export const FONT = 'system-ui, sans-serif';
export const TITLE_PX = 15;
export const CAPTION_PX = 13;

const CHANGES = ['added', 'changed', 'removed'];

/** In the colours that the page's CSS has just now. */
export function stylesheet(): StylesheetJson {
  const css = getComputedStyle(document.documentElement);
  const colour = (name: string): string => css.getPropertyValue(`--${name}`);
  const outlined = (name: string): Css.Node => ({
    'outline-width': 2.5,
    'outline-offset': 2,
    'outline-color': colour(name),
  });
  const coloured = (look: string): StylesheetJson => [
    { selector: `.box.${look}`, style: { 'border-color': colour(look) } },
    { selector: `.caption.${look}`, style: { color: colour(look) } },
    { selector: `edge.${look}`, style: { 'line-color': colour(look), 'target-arrow-color': colour(look) } },
  ];
  return [
    {
      selector: 'node',
      style: {
        label: 'data(label)',
        width: 'data(width)',
        height: BOX_HEIGHT,
        shape: 'round-rectangle',
        'font-family': FONT,
        'text-valign': 'center',
      },
    },
    {
      selector: '.box',
      style: { color: colour('text'), 'font-size': TITLE_PX, 'text-margin-y': 9, 'border-width': 1 },
    },
    {
      selector: '.caption',
      style: { 'font-size': CAPTION_PX, 'text-margin-y': -10, 'background-opacity': 0, events: 'no' },
    },
    {
      selector: 'edge',
      style: {
        label: 'data(label)',
        color: colour('muted'),
        width: 1.2,
        events: 'no',
        'font-family': FONT,
        'font-size': CAPTION_PX,
        'text-background-color': colour('page'),
        'text-background-opacity': 1,
        'text-wrap': 'wrap',
        'curve-style': 'unbundled-bezier',
        'edge-distances': 'node-position',
        'control-point-weights': 'data(weights)',
        'control-point-distances': 'data(distances)',
        'source-endpoint': '50% 0',
        'target-endpoint': '-50% 0',
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.8,
        'line-opacity': 0.7,
      },
    },
    ...['source', 'target'].map((end) => ({
      selector: `.label-at-${end}`,
      style: { label: '', [`${end}-label`]: 'data(label)', [`${end}-text-offset`]: 'data(labelOffset)' },
    })),
    { selector: 'edge[?label]', style: { 'z-index': 1 } },
    { selector: '.leftward', style: { 'source-endpoint': '-50% 0', 'target-endpoint': '50% 0' } },
    ...ROLES.flatMap(coloured),
    ...ROLES.map((role) => ({
      selector: `.box.${role}`,
      style: { 'background-color': colour(`${role}-fill`) },
    })),
    { selector: '.faint', style: { 'line-style': 'dashed', 'line-opacity': 0.35 } },
    { selector: '.box.absent', style: { 'border-style': 'dashed', 'background-color': colour('page') } },
    ...CHANGES.flatMap(coloured),
    ...CHANGES.map((change) => ({
      selector: `.box.${change}`,
      style: { 'background-color': colour(`${change}-fill`), 'border-width': 2 },
    })),
    {
      selector: '.box.unchanged',
      style: { 'background-color': colour('page'), 'border-color': colour('line') },
    },
    { selector: '.caption.unchanged', style: { color: colour('muted') } },
    ...['warning', 'error'].flatMap(coloured),
    { selector: 'edge.blocked', style: { 'target-arrow-shape': 'tee', color: colour('error') } },
    { selector: '.box.warning, .box.error', style: { 'border-width': 2 } },
    { selector: '.box.hit', style: outlined('blast') },
    { selector: 'edge.near, edge.hit', style: { width: 2, 'line-opacity': 1 } },
    { selector: 'edge.hit', style: { 'line-color': colour('blast'), 'target-arrow-color': colour('blast') } },
    { selector: '.box.chosen', style: outlined('text') },
    { selector: '.dim', style: { opacity: 0.3 } },
  ];
}
