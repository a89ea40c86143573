import type { ClusterReader, ListOptions, ObjectRef, ObjectType } from '../../cluster/types.js';
import type { Field } from '../../oam/application/field.js';
import { getOwn, isMap, stringAt } from '../../objects/data.js';
import { WorkError } from '../../objects/errors.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import { DEFAULT_NAMESPACE } from '../../objects/scope.js';
import type { StepRun } from '../action.js';
import { keyOfResource } from '../expected.js';
import { readObject, stepResource } from '../steps/apply-object.js';
import { readCluster } from '../steps/fields.js';
import type { Operation } from './operation.js';

export const apply: Operation = {
  read(args, context) {
    const cluster = readCluster(args.get('cluster'), context.clusters);
    const object = context.patched(readObject(args.get('value'), DEFAULT_NAMESPACE), ['patch']);
    const batch = { resources: [stepResource(object, cluster, context)], healthChecks: [] };
    return {
      batches: [batch],
      async perform(run) {
        run.learnSecrets(object);
        await run.apply(batch);
        const live = await (await run.cluster(cluster)).get(refOf(object));
        return { value: live, merged: agreeingWith(args.get('value').value, live ?? {}) };
      },
    };
  },
  outline(draft) {
    const kind = stringAt(draft, ['value', 'kind']);
    const name = stringAt(draft, ['value', 'metadata', 'name']);
    return { lateResources: [{ names: kind && name ? [`${kind}/${name}`] : undefined }] };
  },
};

/** An absent object is no failure. The template sees it in `err`. */
export const read: Operation = {
  read(args, { clusters }) {
    const cluster = readCluster(args.get('cluster'), clusters);
    const ref = refOf(readObject(args.get('value'), DEFAULT_NAMESPACE));
    return {
      isOpenEnded: true,
      async perform(run) {
        const value = await (await run.cluster(cluster)).get(ref);
        if (!value) return { err: `${ref.kind} "${ref.name}" not found` };
        return { value, merged: agreeingWith(args.get('value').value, value) };
      },
    };
  },
};

export const list: Operation = {
  read(args, { clusters }) {
    const cluster = readCluster(args.get('cluster'), clusters);
    const type = readType(args.get('resource'));
    const filter = readFilter(args.get('filter'));
    return {
      isOpenEnded: true,
      async perform(run) {
        const { items } = await (await run.cluster(cluster)).list(type, filter);
        return { values: { items } };
      },
    };
  },
};

/** Deletes the objects that have the filter's labels, or with no labels the one that `value` names. */
export const remove: Operation = {
  read(args, { clusters }) {
    const cluster = readCluster(args.get('cluster'), clusters);
    const filter = readFilter(args.get('filter'));
    const type = readType(args.get('value'));
    const named = filter.labelSelector ? undefined : readObject(args.get('value'), DEFAULT_NAMESPACE);
    async function find(reader: ClusterReader): Promise<KubeObject[]> {
      if (!named) return (await reader.list(type, filter)).items;
      const live = await reader.get(refOf(named));
      return live ? [live] : [];
    }
    return {
      isOpenEnded: true,
      removals: named ? [keyOfResource({ cluster, source: { object: named } })] : [],
      effect: `deletes ${named ? `${type.kind} ${nameOf(named)}` : `each ${type.kind} with ${filter.labelSelector}`}`,
      async perform(run) {
        await removeOwn(await find(await run.cluster(cluster)), cluster, run);
        return undefined;
      },
    };
  },
  outline: () => ({ effect: 'deletes objects of the app' }),
};

/** Keelson deletes only what the app's ledger lists, and a step is no exception. */
export async function removeOwn(
  objects: readonly KubeObject[],
  cluster: string,
  run: StepRun,
): Promise<void> {
  const foreign = objects.find((live) => !run.owns(live));
  if (foreign) {
    throw new WorkError(`It would delete ${foreign.kind} ${nameOf(foreign)}, which this app does not own.`, {
      code: 'workflow/not-owned',
      next: 'Delete it yourself, or ship it with the app first, using --adopt.',
    });
  }
  await run.remove(cluster, objects);
}

export function refOf(object: KubeObject): ObjectRef {
  const { apiVersion, kind, metadata } = object;
  return { apiVersion, kind, namespace: metadata.namespace, name: nameOf(object) };
}

function readType(field: Field): ObjectType {
  return { apiVersion: field.get('apiVersion').requiredText(), kind: field.get('kind').requiredText() };
}

function readFilter(filter: Field): ListOptions {
  const labels = Object.entries(filter.get('matchingLabels').textMap());
  return {
    namespace: filter.get('namespace').text(),
    labelSelector: labels.map(([key, value]) => `${key}=${value}`).join(',') || undefined,
  };
}

/**
 * The live value, but the written one wherever the server has changed it, as it changes 0.5 to "500m". In `vela/op`
 * one field holds both, and they must not conflict.
 */
function agreeingWith(written: unknown, live: unknown): unknown {
  if (written === undefined) return live;
  if (Array.isArray(written) && Array.isArray(live)) {
    return written.map((item, index) => agreeingWith(item, live[index]));
  }
  if (!isMap(written) || !isMap(live)) return written;
  const fields = Object.entries(live).map(([key, value]) => [key, agreeingWith(getOwn(written, key), value)]);
  return { ...written, ...Object.fromEntries(fields) };
}
