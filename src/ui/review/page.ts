import { Graph } from '../../core/graph/store/graph.js';
import { toHtml } from '../../core/inspect/page.js';
import {
  type PageChange,
  type PageData,
  type PageObject,
  pageDataOf,
  pageFinding,
} from '../../core/inspect/page-data.js';
import { annotationsOf } from '../../core/review/report.js';
import type { Change, EnvironmentReview, Review } from '../../core/review/types.js';
import { fieldLines } from '../fields.js';
import { count } from '../text.js';
import { describeBase, STATUS_NOTES } from './wording.js';

const ACTIONS = { create: 'added', update: 'changed', delete: 'removed' } as const;

/** The web page as one file, with the change marked on the graph of each environment that it touches. */
export function toReviewPage(review: Review): Promise<string> {
  const touched = review.environments.filter(({ status }) => status !== 'skipped');
  const hasNews = ({ changes, findings }: EnvironmentReview): number =>
    Math.sign(changes.length + findings.length);
  const shown = (touched.length > 0 ? touched : review.environments).toSorted(
    (a, b) => hasNews(b) - hasNews(a),
  );
  const names = shown.map(({ name }) => name);
  const graphs = shown.map((environment) => ({
    ...markedGraph(environment),
    findings: annotationsOf({ ...review, prefix: '', environments: [environment] }).map(pageFinding),
    base: describeBase(review.base),
    environments: review.environments.length > 1 ? { names, current: environment.name } : undefined,
  }));
  return toHtml({ graphs });
}

function markedGraph(environment: EnvironmentReview): PageData {
  const { graphs, changes, notChecked } = environment;
  const options = { findings: [], notChecked, clusters: [], notices: noticesOf(environment) };
  const removed = new Set(changes.filter(({ action }) => action === 'delete').map(({ id }) => id));
  const after = pageDataOf(graphs.after ?? new Graph(), options);
  const whole =
    graphs.before && removed.size > 0
      ? withRemoved(after, pageDataOf(graphs.before, options), removed)
      : after;
  const marks = new Map(changes.map((change) => [change.id, pageChange(change)]));
  return { ...whole, objects: whole.objects.map((object) => ({ ...object, change: marks.get(object.id) })) };
}

/** Adds the objects that the change removes, with the edges that they had to what is still there. */
function withRemoved(after: PageData, before: PageData, removed: ReadonlySet<string>): PageData {
  const byId = new Map<string, PageObject>(after.objects.map((object) => [object.id, object]));
  for (const object of before.objects.filter(({ id }) => removed.has(id))) {
    byId.set(object.id, { ...object, absence: 'removed', traffic: undefined, isUnused: undefined });
  }
  // A map keeps the order of its keys, so the positions in `after.edges` still hold.
  const positions = new Map(Array.from(byId.keys(), (id, position) => [id, position]));
  const kept = new Set(after.edges.map(([from, to, type]) => `${from} ${to} ${type}`));
  const lost = before.edges.flatMap(([start, end, type, field]): PageData['edges'] => {
    const ids = [start, end].map((position) => before.objects[position]?.id ?? '');
    const [from, to] = ids.map((id) => positions.get(id));
    if (from === undefined || to === undefined || kept.has(`${from} ${to} ${type}`)) return [];
    return ids.some((id) => removed.has(id)) ? [[from, to, type, field]] : [];
  });
  return {
    ...after,
    objects: [...byId.values()],
    edges: [...after.edges, ...lost],
    kindAliases: [...after.kindAliases, ...before.kindAliases],
  };
}

function pageChange({ action, fields, folded }: Change): PageChange {
  const note = folded > 0 ? [{ sign: '#', text: `${count(folded, 'more field')} folded` }] : [];
  return { action: ACTIONS[action], lines: [...fields.flatMap(fieldLines), ...note] };
}

function noticesOf({ name, status, baseProblems, warnings }: EnvironmentReview): string[] {
  const note = STATUS_NOTES[status];
  const messages = [...baseProblems, ...warnings].map(({ message }) => message);
  return note ? [`Environment ${name} ${note}`, ...messages] : messages;
}
