import { apiVersions } from './admission/api.js';
import { podSecurity, workloadPodSecurity } from './admission/pod-security.js';
import { remembered } from './admission/remembered.js';
import { schemas } from './admission/schema.js';
import { unquotedMetadata } from './admission/unquoted.js';
import { values } from './admission/values.js';
import { blockedTraffic } from './network/blocked.js';
import { serviceHosts } from './network/hosts.js';
import { unmatchedPeers } from './network/peers.js';
import { unservedPorts } from './network/ports.js';
import { duplicateRoutes } from './network/routes.js';
import { brokenReferences } from './references/broken.js';
import { duplicates } from './references/duplicates.js';
import { misnamedKinds } from './references/kinds.js';
import { malformedFields } from './references/malformed.js';
import { danglingPackEdges } from './references/pack-edges.js';
import { probePorts } from './references/probe-ports.js';
import { sourceFaults } from './references/source-faults.js';
import { autoscalersWithoutRequest } from './runtime/autoscalers.js';
import { binaryKeysInEnv } from './runtime/binary-keys.js';
import { strictBudgets } from './runtime/disruption-budgets.js';
import { hookAnnotations } from './runtime/hooks.js';
import { misplacedSubjects } from './runtime/subjects.js';
import type { Check, CheckName } from './types.js';

/** Every check. When two that predict the API server report the same field, the earlier one is kept. */
export const CHECKS: readonly Check[] = [
  apiVersions,
  remembered(schemas),
  unquotedMetadata('schema'),
  unquotedMetadata('references'),
  remembered(values),
  podSecurity,
  workloadPodSecurity,
  misnamedKinds,
  malformedFields,
  sourceFaults,
  brokenReferences,
  danglingPackEdges,
  duplicates,
  probePorts,
  serviceHosts,
  unservedPorts,
  blockedTraffic,
  unmatchedPeers,
  duplicateRoutes,
  strictBudgets,
  autoscalersWithoutRequest,
  misplacedSubjects,
  binaryKeysInEnv,
  hookAnnotations,
];

/** Every code, with the names of the checks that report it. */
export function knownCodes(): Map<string, CheckName[]> {
  const codes = new Map<string, CheckName[]>();
  for (const { name, codes: own } of CHECKS) {
    for (const code of Object.keys(own)) codes.set(code, [...(codes.get(code) ?? []), name]);
  }
  return codes;
}
