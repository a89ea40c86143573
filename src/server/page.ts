import { Graph } from '../core/graph/store/graph.js';
import type { FollowStatus } from '../core/inspect/follow.js';
import type { FollowedEnvironment } from '../core/inspect/follow-environments.js';
import { readPage } from '../core/inspect/page.js';
import { type PageData, pageDataOf } from '../core/inspect/page-data.js';
import { memoised } from '../core/objects/collections.js';
import { KeelsonError, type Problem } from '../core/objects/errors.js';
import { stringifyJson } from '../core/objects/json.js';
import { describeOrigin } from '../core/objects/origin.js';
import { type Served, untilChanged } from './served.js';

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
export function pageDataHandler(served: Served): (environment?: string) => Promise<Response> {
  const bodyOf = memoised((followed: FollowedEnvironment) => {
    return untilChanged(followed, async () => Buffer.from(stringifyJson(await dataOf(served, followed))));
  });
  async function answer(environment?: string): Promise<Buffer | string> {
    try {
      return await bodyOf(await served.environments.get(environment))();
    } catch (error) {
      if (!(error instanceof KeelsonError)) throw error;
      return stringifyJson(unloaded(served, environment, error.problems));
    }
  }
  return async (environment) => {
    return new Response(await answer(environment), { headers: { 'Content-Type': 'application/json' } });
  };
}

async function dataOf(served: Served, followed: FollowedEnvironment): Promise<PageData> {
  const { opened, following, name } = followed;
  const checked = await (followed === served.environments.first ? served.checked() : followed.check());
  const { status } = following;
  return {
    ...pageDataOf(opened.graph, { ...checked, clusters: served.clusters, notices: noticesOf(status) }),
    environments: menuOf(served, name),
    staleSince: status.staleSince?.toISOString(),
  };
}

/** The reader needs the reason, and the menu to go to another environment. */
function unloaded(served: Served, name: string | undefined, problems: readonly Problem[]): PageData {
  const notices = [...problems.map(describeProblem), 'Reload this page to try again.'];
  return {
    ...pageDataOf(new Graph(), { findings: [], clusters: [], notices }),
    environments: menuOf(served, name),
    staleSince: new Date().toISOString(),
  };
}

function menuOf({ environments: { names } }: Served, current = ''): PageData['environments'] {
  return names.length > 0 ? { names, current } : undefined;
}

function noticesOf({ problems, stale, warnings }: FollowStatus): string[] {
  return [
    ...problems.map((problem) => `This is the last graph that loaded. ${describeProblem(problem)}`),
    ...stale.map(({ cluster, since, message }) => {
      return `Nothing heard from ${cluster} since ${since.toISOString()}: ${message}`;
    }),
    ...warnings.map(({ message }) => message),
  ];
}

function describeProblem({ at, message }: Problem): string {
  return at ? `${describeOrigin(at)}: ${message}` : message;
}
