import { pause } from '../../cluster/backoff.js';
import { pollUntil } from '../../cluster/poll.js';
import type { Field } from '../../oam/application/field.js';
import { OAM_GROUP } from '../../oam/application/model.js';
import { WorkError } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { Action, StepContext, StepRun } from '../action.js';
import { readCluster, readDuration } from './fields.js';

export const APPLICATION = { apiVersion: `${OAM_GROUP}/v1beta1`, kind: 'Application' };

export function suspend(properties: Field): Action {
  const message = properties.withKeys(['duration', 'message']).get('message').text() ?? '';
  const durationMs = readDuration(properties.get('duration'));
  if (durationMs === undefined) return { approval: message, perform: async () => undefined };
  return {
    async perform({ note, signal, isRepeat, deadline = Number.POSITIVE_INFINITY }) {
      if (isRepeat) return undefined;
      const allowedMs = deadline - Date.now();
      note(`Pausing for ${durationMs / 1000} s. ${message}`.trim());
      await pause(Math.max(0, Math.min(durationMs, allowedMs)), signal);
      signal.throwIfAborted();
      if (allowedMs >= durationMs) return undefined;
      throw new WorkError('Its timeout ended before its duration.', { code: 'up/timeout' });
    },
  };
}

export function readObject(properties: Field, { clusters }: StepContext): Action {
  properties.withKeys(['apiVersion', 'kind', 'name', 'namespace', 'cluster']);
  const clusterName = readCluster(properties.get('cluster'), clusters);
  const ref = {
    apiVersion: properties.get('apiVersion').text() || APPLICATION.apiVersion,
    kind: properties.get('kind').text() || APPLICATION.kind,
    namespace: properties.get('namespace').text() || 'default',
    name: properties.get('name').requiredText(),
  };
  return {
    isOpenEnded: true,
    async perform(run) {
      const cluster = await run.cluster(clusterName);
      let value: KubeObject | undefined;
      await waitFor(`${ref.namespace}/${ref.kind}/${ref.name} to exist`, run, async () => {
        value = await cluster.get(ref);
        return value !== undefined;
      });
      // KubeVela moved the object from `value` to `$returns.value`, and both forms are in use.
      return { output: { value, $returns: { value } } };
    },
  };
}

/** `what` continues "Waiting for". */
export async function waitFor(what: string, run: StepRun, isDone: () => Promise<boolean>): Promise<void> {
  if (await isDone()) return;
  run.note(`Waiting for ${what}.`);
  const waitLimitMs = run.waitLimitMs();
  if (await pollUntil(isDone, waitLimitMs, run.signal)) return;
  throw new WorkError(`Waited ${waitLimitMs / 1000} s for ${what}.`, {
    code: 'up/timeout',
    next: "Check the step's name and namespace properties, or allow it a longer timeout.",
  });
}
