import type { List } from '../../syntax/ast.js';
import type { Position } from '../../syntax/source.js';
import { Fault, mismatch } from '../../values/fault.js';
import { KIND } from '../../values/kinds.js';
import type { Conjunct } from '../conjunct.js';
import { addConjunct } from '../expand.js';
import { runClauses } from '../expressions/comprehensions.js';
import { lateChangeError } from '../schedule/late-change.js';
import { defer } from '../schedule/tasks.js';
import { type Value, Vertex } from '../vertex.js';
import { requireKind } from './scalars.js';

export function addList(vertex: Vertex, list: List, conjunct: Conjunct): void {
  if (!requireKind(vertex, KIND.list, list.at)) return;
  const perform = (): Fault | undefined => {
    const items: Conjunct[] = [];
    for (const item of list.items) {
      if (item.kind !== 'comprehension') {
        items.push(conjunct.below(item));
        continue;
      }
      const passes = runClauses(item.clauses, conjunct.environment);
      if (passes instanceof Fault) return passes;
      for (const pass of passes) items.push(conjunct.below(item.body, pass));
    }
    addItems(vertex, items, list.rest && conjunct.below(list.rest), list.at);
    return undefined;
  };
  if (list.items.some(({ kind }) => kind === 'comprehension')) defer(vertex, perform);
  else perform();
}

export function addItems(vertex: Vertex, given: Conjunct[], rest: Conjunct | undefined, at?: Position): void {
  vertex.list ??= { items: [], isOpen: true, rests: [] };
  const { items, isOpen, rests } = vertex.list;
  if ((given.length > items.length && !isOpen) || (given.length < items.length && !rest)) {
    vertex.fail(
      mismatch(describeLength(items.length, isOpen), describeLength(given.length, Boolean(rest)), at),
    );
    return;
  }
  if (vertex.isIterated && given.length > items.length) throw lateChangeError(vertex, 'the length');
  vertex.run.spend(given.length);
  while (items.length < given.length) {
    const item = new Vertex(vertex.run, vertex, items.length);
    item.conjuncts = rests.slice();
    items.push(item);
  }
  items.forEach((item, index) => {
    const conjunct = given[index] ?? rest;
    if (conjunct) addConjunct(item, conjunct);
  });
  if (rest) rests.push(rest);
  else vertex.list.isOpen = false;
}

function describeLength(length: number, isOpen: boolean): string {
  return `a list of ${isOpen ? 'at least ' : ''}${length}`;
}

/** A closed list of values that are already computed. */
export function listOf(values: readonly Value[], near: Vertex): Vertex {
  near.run.spend(values.length);
  return near.unifying([values]);
}
