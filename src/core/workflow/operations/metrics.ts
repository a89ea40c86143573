import { pause } from '../../cluster/backoff.js';
import type { Field } from '../../oam/application/field.js';
import { evaluateCondition } from '../../oam/expressions.js';
import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { WorkError } from '../../objects/errors.js';
import type { StepRun } from '../action.js';
import { readDuration } from '../steps/fields.js';
import { readUrl, send } from './http.js';
import type { Operation } from './operation.js';

const CONDITION = /^\s*(==|!=|[<>]=?)\s*-?\d+(\.\d+)?\s*$/;
const LONGEST_PAUSE_MS = 10_000;

interface Check {
  /** That of the query. */
  url: URL;
  condition: string;
  /** How long the condition must hold, and how long it may be false. */
  holdMs: number;
  failMs: number;
}

export const checkMetric: Operation = {
  read(args) {
    const endpoint = readUrl(args.get('metricEndpoint'));
    const query = new URLSearchParams({ query: args.get('query').requiredText() });
    const condition = readCondition(args.get('condition'));
    const holdMs = readDuration(args.get('duration')) ?? 0;
    const failMs = readDuration(args.get('failDuration')) ?? 0;
    return {
      effect: `queries Prometheus${URL.canParse(endpoint) ? ` at ${new URL(endpoint).origin}` : ''}`,
      // The check guards a rollout. A later run that only repairs drift need not pass it again.
      isSentOnce: true,
      async perform(run) {
        const url = new URL(`${endpoint.replace(/\/$/, '')}/api/v1/query?${query}`);
        await watch({ url, condition, holdMs, failMs }, run);
        return { result: true };
      },
    };
  },
  outline: () => ({ effect: 'queries Prometheus' }),
};

function readCondition(field: Field): string {
  const text = field.requiredText();
  if (text && !CONDITION.test(text))
    field.reject('is no comparison with a number', 'Write one such as ">=0.95".');
  return text;
}

async function watch({ url, condition, holdMs, failMs }: Check, run: StepRun): Promise<void> {
  // A metric that keeps crossing its limit would reach neither duration.
  const end = run.deadline ?? Date.now() + holdMs + failMs + run.waitLimitMs();
  let streak: { holds: boolean; since: number } | undefined;
  run.note(`Watching for ${holdMs / 1000} s that the metric is ${condition}.`);
  while (true) {
    const value = await sample(url, run);
    const holds = value !== undefined && evaluateCondition(`value ${condition}`, { value });
    if (streak?.holds !== holds) streak = { holds, since: Date.now() };
    const leftMs = streak.since + (holds ? holdMs : failMs) - Date.now();
    if (leftMs <= 0 && holds) return;
    if (leftMs <= 0) {
      const found = value === undefined ? 'The query gives no number' : `The metric is ${value}`;
      throw new WorkError(`${found}, but it has to be ${condition}.`, { code: 'workflow/metric' });
    }
    if (Date.now() >= end)
      throw new WorkError('Its time ended before the metric was steady.', { code: 'up/timeout' });
    await pause(Math.min(leftMs, end - Date.now(), LONGEST_PAUSE_MS), run.signal);
    run.signal.throwIfAborted();
  }
}

/** Undefined while there is no series, or its value is NaN, as that of a ratio is before the first request. */
async function sample(url: URL, run: StepRun): Promise<number | undefined> {
  const { statusCode, body } = await send(url, {}, run.signal);
  const answer = statusCode === 200 ? parsed(body) : undefined;
  const type = stringAt(answer, ['data', 'resultType']);
  const result = listAt(answer, ['data', 'result']);
  if (type !== 'scalar' && (type !== 'vector' || result.length > 1)) {
    throw new WorkError(
      `${url.origin} did not answer the query with one number. Its status was ${statusCode}.`,
      {
        code: 'workflow/metric',
        next: 'Check the address, and that the query gives one series, as sum(...) does.',
      },
    );
  }
  const value = Number(valueAt(result, type === 'scalar' ? [1] : [0, 'value', 1]));
  return Number.isFinite(value) ? value : undefined;
}

function parsed(body: unknown): unknown {
  try {
    return JSON.parse(String(body));
  } catch {
    return undefined;
  }
}
