import { type Line, widthOf } from '../line.js';
import { HEALTH_SIGNS, MISSING_SIGN, SEVERITY_SIGNS } from './labels.js';
import { textView, type View } from './view.js';

const KEY_WIDTH = 11;
const COLUMN_WIDTH = 38;

function section(title: string, keys: readonly [key: string, meaning: string][]): Line[] {
  const lines = keys.map(
    ([key, meaning]): Line => [{ text: key.padEnd(KEY_WIDTH), tone: 'name' }, { text: meaning }],
  );
  return [[{ text: title, tone: 'strong' }], ...lines, []];
}

const LEFT: Line[] = [
  ...section('Move', [
    ['↑ ↓  k j', 'up, down'],
    ['← →  h l', 'fold or back, unfold'],
    ['pgup pgdn', 'a page up, down'],
    ['g G', 'first, last'],
    ['enter', 'open, or follow an edge'],
    ['esc', 'back'],
    ['space', 'fold or unfold'],
    ['tab', 'show it in the tree'],
  ]),
  ...section('The selected object', [
    ['b', 'blast radius'],
    ['  + - r', 'depth, direction'],
    ['w', 'its traffic, in and out'],
    ['y', 'YAML'],
    ['e', 'its source, in $EDITOR'],
    ['E', "the edge's field"],
  ]),
];

const RIGHT: Line[] = [
  ...section('The graph', [
    ['/', 'search: kind: ns: key=value'],
    ['f', 'findings; s, n filter them'],
    ['v', 'switch environment'],
    ['u', 'unused objects'],
    ['c', 'cycles'],
    ['t', 'filter by edge type'],
    ['!', 'load errors and warnings'],
    ['?', 'these keys'],
    ['q', 'quit'],
  ]),
  [{ text: 'Signs', tone: 'strong' }],
  [SEVERITY_SIGNS.error, { text: 'broken       ' }, HEALTH_SIGNS.healthy, { text: 'healthy' }],
  [MISSING_SIGN, { text: 'missing      ' }, HEALTH_SIGNS.progressing, { text: 'progressing' }],
  [SEVERITY_SIGNS.warning, { text: 'warning      ' }, HEALTH_SIGNS.failed, { text: 'failed' }],
  [{ text: '               ' }, HEALTH_SIGNS.terminating, { text: 'terminating' }],
];

export function helpView(width: number): View {
  if (width < COLUMN_WIDTH * 2) return textView('Keys', [...LEFT, ...RIGHT]);
  const lines = LEFT.map((left, index): Line => {
    return [
      ...left,
      { text: ' '.repeat(Math.max(0, COLUMN_WIDTH - widthOf(left))) },
      ...(RIGHT[index] ?? []),
    ];
  });
  return textView('Keys', lines);
}
