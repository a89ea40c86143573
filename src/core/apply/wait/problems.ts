import type { Problem } from '../../objects/errors.js';
import { nameOf } from '../../objects/object.js';
import type { AwaitedResource } from './awaited.js';

export function unhealthy(resource: AwaitedResource, details: readonly string[], timeoutMs: number): Problem {
  const { id, message } = resource.report;
  const headline = resource.hasFailed
    ? `${id} has failed`
    : `${id} is not healthy after ${timeoutMs / 1000} s`;
  return {
    severity: 'error',
    code: resource.hasFailed ? 'up/unhealthy' : 'up/timeout',
    message: [message ? `${headline}: ${message}` : `${headline}.`, ...details].join('\n'),
    at: resource.desired.source.origin,
    next: nextStep(resource),
  };
}

function nextStep({ blockingPod, hasFailed, live }: AwaitedResource): string {
  if (blockingPod) {
    const command = `kubectl delete pod ${nameOf(blockingPod)} -n ${blockingPod.metadata.namespace}`;
    return `Run \`${command}\`, so that the StatefulSet makes it anew. Then run this command again.`;
  }
  if (live && live.status === undefined && !hasFailed) {
    return 'Check that its controller is running. If none reports on this kind, give it the annotation `keelson.dev/policy: no-wait`.';
  }
  return `Fix it and run \`keelson up\` again${hasFailed ? '' : ', allow a longer --timeout'}, or go back with \`keelson rollback\`.`;
}

export function noController({ report }: AwaitedResource): Problem {
  return {
    severity: 'warning',
    code: 'up/no-controller',
    message: `No KubeVela controller has taken up ${report.id}, so none of its workloads were waited for.`,
    next: 'Check that one is running, and follow it with `keelson status`.',
  };
}

export function unknownResult({ report, desired }: AwaitedResource): Problem {
  return {
    severity: 'warning',
    code: 'up/job-result-unknown',
    message: `${report.id} was deleted before its result was seen, and no Event says whether it succeeded.`,
    at: desired.source.origin,
    next: 'Give it a longer ttlSecondsAfterFinished.',
  };
}
