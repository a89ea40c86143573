import type { Key } from 'ink';
import type { Motion } from './state/cursor.js';
import type { Action } from './state/reducer.js';
import type { Report, Screen } from './state/state.js';

/** What a key asks of the terminal, rather than of the state. */
export type Effect = 'quit' | 'suspend' | 'edit-object' | 'edit-field' | 'switch-environment';

type ScreenName = Screen['name'];

export interface Binding {
  /** The first is the one that the footer shows. */
  keys: readonly string[];
  does: Action | Effect;
  on: readonly ScreenName[];
  /** Its word in the footer. */
  hint?: string;
  /** What must be selected for the footer to show it. */
  needs?: 'object' | 'row' | 'branch' | 'workload' | 'environments';
}

const LISTS: ScreenName[] = ['impact', 'traffic', 'findings', 'unused', 'cycles'];
const WITH_OBJECT: ScreenName[] = ['tree', 'object', 'yaml', ...LISTS];
const ABOVE_TREE: ScreenName[] = ['object', 'yaml', 'types', 'environments', 'notices', 'help', ...LISTS];
const NOT_TYPING: ScreenName[] = ['tree', ...ABOVE_TREE];
const ALL: ScreenName[] = ['search', ...NOT_TYPING];

function motion(name: Motion, keys: string[], letters: string[] = []): Binding[] {
  const does: Action = { type: 'move', motion: name };
  return [
    { keys, does, on: ALL },
    { keys: letters, does, on: NOT_TYPING },
  ];
}

function report(key: string, name: Report, hint?: string): Binding {
  return { keys: [key], does: { type: 'report', name }, on: NOT_TYPING, hint };
}

function queryEdit(key: string, erased: RegExp, hint?: string): Binding {
  const edit = (query: string): string => query.replace(erased, '');
  return { keys: [key], does: { type: 'edit-query', edit }, on: ['search'], hint };
}

/** The first line of the footer: keys for what is on the screen. */
export const SCREEN_KEYS: readonly Binding[] = [
  {
    keys: ['enter'],
    does: { type: 'enter' },
    on: ['tree', 'search', ...LISTS],
    hint: 'open',
    needs: 'object',
  },
  { keys: ['enter'], does: { type: 'enter' }, on: ['object'], hint: 'follow', needs: 'row' },
  { keys: ['space', 'enter'], does: { type: 'toggle-type' }, on: ['types'], hint: 'show or hide' },
  { keys: ['o'], does: { type: 'only-type' }, on: ['types'], hint: 'only this' },
  { keys: ['a'], does: { type: 'all-types' }, on: ['types'], hint: 'all' },
  { keys: ['enter'], does: 'switch-environment', on: ['environments'], hint: 'switch', needs: 'row' },
  { keys: ['esc'], does: { type: 'back' }, on: ['search', ...ABOVE_TREE], hint: 'back' },
  { keys: ['space'], does: { type: 'toggle-fold' }, on: ['tree'], hint: 'fold', needs: 'branch' },
  { keys: ['s'], does: { type: 'filter-findings', by: 'severity' }, on: ['findings'], hint: 'severity' },
  { keys: ['n'], does: { type: 'filter-findings', by: 'check' }, on: ['findings'], hint: 'next check' },
  { keys: ['+', '='], does: { type: 'deepen', by: 1 }, on: ['impact'], hint: 'deeper' },
  { keys: ['-'], does: { type: 'deepen', by: -1 }, on: ['impact'], hint: 'shallower' },
  { keys: ['r'], does: { type: 'reverse' }, on: ['impact'], hint: 'reverse' },
  {
    keys: ['b'],
    does: { type: 'impact' },
    on: WITH_OBJECT.filter(isNot('impact')),
    hint: 'blast radius',
    needs: 'object',
  },
  {
    keys: ['y'],
    does: { type: 'yaml' },
    on: WITH_OBJECT.filter(isNot('yaml')),
    hint: 'yaml',
    needs: 'object',
  },
  { keys: ['e'], does: 'edit-object', on: WITH_OBJECT, hint: 'edit', needs: 'object' },
  {
    keys: ['w'],
    does: { type: 'traffic' },
    on: WITH_OBJECT.filter(isNot('traffic')),
    hint: 'traffic',
    needs: 'workload',
  },
  { keys: ['e'], does: 'edit-field', on: ['notices'], hint: 'edit', needs: 'row' },
  { keys: ['E'], does: 'edit-field', on: ['object'], hint: 'edit field', needs: 'row' },
  { keys: ['tab'], does: { type: 'to-tree' }, on: ['search', ...ABOVE_TREE], hint: 'tree' },
  queryEdit('ctrl-u', /.*/s, 'clear'),
];

/** The second line: keys for the whole graph. */
export const GRAPH_KEYS: readonly Binding[] = [
  { keys: ['/'], does: { type: 'search' }, on: NOT_TYPING, hint: 'search' },
  report('f', 'findings', 'findings'),
  { ...report('v', 'environments', 'environment'), needs: 'environments' },
  report('u', 'unused', 'unused'),
  report('c', 'cycles', 'cycles'),
  report('t', 'types', 'edge types'),
];

/** Shown however narrow the terminal is. */
export const ALWAYS_SHOWN_KEYS: readonly Binding[] = [
  report('?', 'help', 'keys'),
  { keys: ['q'], does: 'quit', on: NOT_TYPING, hint: 'quit' },
];

const BINDINGS: readonly Binding[] = [
  ...SCREEN_KEYS,
  ...GRAPH_KEYS,
  ...ALWAYS_SHOWN_KEYS,
  ...motion('up', ['up', 'ctrl-p'], ['k']),
  ...motion('down', ['down', 'ctrl-n'], ['j']),
  ...motion('page-up', ['pgup', 'ctrl-b'], ['ctrl-u']),
  ...motion('page-down', ['pgdn', 'ctrl-f'], ['ctrl-d', 'space']),
  ...motion('first', ['home'], ['g']),
  ...motion('last', ['end'], ['G']),
  { keys: ['left', 'h'], does: { type: 'fold' }, on: ['tree'] },
  { keys: ['right', 'l'], does: { type: 'unfold' }, on: ['tree'] },
  { keys: ['tab'], does: { type: 'enter' }, on: ['tree'] },
  { keys: ['left', 'h', 'backspace'], does: { type: 'back' }, on: ABOVE_TREE },
  { keys: ['right', 'l'], does: { type: 'enter' }, on: ['object', ...LISTS] },
  { keys: ['b'], does: { type: 'impact' }, on: ['impact'] },
  { keys: ['y'], does: { type: 'yaml' }, on: ['yaml'] },
  { keys: ['w'], does: { type: 'traffic' }, on: ['traffic'] },
  queryEdit('backspace', /.$/u),
  queryEdit('ctrl-w', /\S*\s*$/),
  report('!', 'notices'),
  { keys: ['ctrl-c'], does: 'quit', on: ALL },
  { keys: ['ctrl-z'], does: 'suspend', on: ALL },
];

function isNot(excluded: ScreenName): (name: ScreenName) => boolean {
  return (name) => name !== excluded;
}

export function meaningOf(key: string, screen: ScreenName): Action | Effect | undefined {
  const binding = BINDINGS.find(({ keys, on }) => keys.includes(key) && on.includes(screen));
  if (binding || screen !== 'search') return binding?.does;
  const typed = key === 'space' ? ' ' : key;
  return [...typed].length === 1 ? { type: 'edit-query', edit: (query) => query + typed } : undefined;
}

const NAMED_KEYS: readonly [keyof Key, string][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'pgup'],
  ['pageDown', 'pgdn'],
  ['home', 'home'],
  ['end', 'end'],
  ['return', 'enter'],
  ['tab', 'tab'],
  ['backspace', 'backspace'],
  // Ink's name for what most terminals send for Backspace.
  ['delete', 'backspace'],
];

const NAMED_CHARACTERS = new Map([
  ['\r', 'enter'],
  ['\n', 'enter'],
  ['\t', 'tab'],
  [' ', 'space'],
  ['\b', 'backspace'],
  ['\u007F', 'backspace'],
]);

/** The keys in one of Ink's events. Fast typing and slow links deliver several as one. */
export function keysOf(input: string, key: Key): string[] {
  // Two in quick succession come as one event, whose input is the second.
  if (key.escape) return input === '\u001B' ? ['esc', 'esc'] : ['esc'];
  const named = NAMED_KEYS.find(([flag]) => key[flag]);
  if (named) return [named[1]];
  if (key.ctrl) return [`ctrl-${input}`];
  const typed = Array.from(input, nameOfCharacter);
  // Esc and a letter, close together, read as Alt and that letter.
  return key.meta ? ['esc', ...typed] : typed;
}

function nameOfCharacter(character: string): string {
  const named = NAMED_CHARACTERS.get(character);
  if (named || character >= ' ') return named ?? character;
  // Ctrl+A sends 1, Ctrl+B sends 2, and so on.
  return `ctrl-${String.fromCharCode('a'.charCodeAt(0) + character.charCodeAt(0) - 1)}`;
}
