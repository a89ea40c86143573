import { readPage } from '../core/inspect/page.js';
import { pageDataOf } from '../core/inspect/page-data.js';
import { stringifyJson } from '../core/objects/json.js';
import { describeOrigin } from '../core/objects/origin.js';
import type { Served } from './served.js';

/** The page carries the rest of its policy itself, as it must when it is saved as a file. */
export async function pageResponse(): Promise<Response> {
  return new Response(await readPage(), {
    headers: {
      'Content-Type': 'text/html; charset=utf-8',
      'Content-Security-Policy': "frame-ancestors 'none'",
    },
  });
}

/** Answers the page's one request. All who have it open share a reply until the graph changes. */
export function pageDataHandler(served: Served): () => Promise<Response> {
  const body = served.untilChanged(async () => {
    const { graph, clusters, findings } = served;
    const data = pageDataOf(graph, { findings: await findings(), clusters, notices: noticesOf(served) });
    return Buffer.from(stringifyJson(data));
  });
  return async () => new Response(await body(), { headers: { 'Content-Type': 'application/json' } });
}

function noticesOf({ following }: Served): string[] {
  const { problems, stale, warnings } = following.status;
  return [
    ...problems.map(({ at, message }) => {
      return `This is the last graph that loaded. ${at ? `${describeOrigin(at)}: ` : ''}${message}`;
    }),
    ...stale.map(({ cluster, since, message }) => {
      return `Nothing heard from ${cluster} since ${since.toISOString()}: ${message}`;
    }),
    ...warnings.map(({ message }) => message),
  ];
}
