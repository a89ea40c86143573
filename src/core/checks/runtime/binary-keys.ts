import { isNamed } from '../../graph/facts/types.js';
import { valueAt } from '../../objects/data.js';
import type { Check } from '../types.js';
import { describeObject } from '../wording.js';

/** The kubelet reads environment variables from a ConfigMap's `data` only, so such a container never starts. */
export const binaryKeysInEnv: Check = {
  name: 'runtime',
  codes: { 'runtime/binary-key': 'error' },
  prepare({ graph }) {
    if (!graph.nodes().some(({ object }) => object.binaryData)) return () => [];
    return (workload) => {
      return workload.facts.references.filter(isNamed).flatMap(({ use, target, optional, keys: [key] }) => {
        if (use !== 'env' || target.kind !== 'ConfigMap' || optional || !key) return [];
        const configMap = graph.index.find(target);
        if (!configMap || valueAt(configMap.object, ['binaryData', key.value]) === undefined) return [];
        return {
          code: 'runtime/binary-key',
          target: configMap.id,
          part: key.value,
          field: key.at,
          message: `${describeObject(workload)} reads the key "${key.value}" into a variable, but ConfigMap "${target.name}" has it only in binaryData.`,
          next: 'Move the key to data, or mount it as a file.',
        };
      });
    };
  },
};
