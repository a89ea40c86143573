import { hasReason } from '../../src/core/cluster/errors.js';
import { runInformer } from '../../src/core/cluster/informer.js';
import type { Cluster } from '../../src/core/cluster/writer.js';
import { refOf } from '../../src/core/cluster/writer.js';
import { listAt, stringAt, valueAt } from '../../src/core/objects/data.js';
import type { KubeObject } from '../../src/core/objects/object.js';

/** On a Pod, with one of the faults below as its value. The same word in an image's name works too. */
export const FAULT_ANNOTATION = 'keelson.test/fault';

const CRASH = { exitCode: 1, reason: 'Error' };

/** What a container's status says under each fault. A `pending` Pod is left alone, for a test to drive. */
const FAULTS = {
  crash: {
    state: { waiting: { reason: 'CrashLoopBackOff', message: 'Back-off restarting failed container' } },
    lastState: { terminated: CRASH },
  },
  unpullable: { state: { waiting: { reason: 'ImagePullBackOff', message: 'Back-off pulling image' } } },
  pending: undefined,
};

type Fault = keyof typeof FAULTS;

/** Runs nothing, but reports what a node would: Pods become ready, Jobs' Pods succeed, claims get volumes. */
export async function runKubeletStandIn(cluster: Cluster, signal: AbortSignal) {
  const tend = (kind: string, act: (cluster: Cluster, object: KubeObject) => Promise<unknown>) => {
    const onUpsert = (object: KubeObject) => {
      if (object.metadata.deletionTimestamp) return;
      act(cluster, object).catch((error) => {
        // The object, or its namespace, may go at any moment.
        if (!signal.aborted && !hasReason(error, 'NotFound', 'Forbidden')) console.error(error);
      });
    };
    return runInformer(cluster, { apiVersion: 'v1', kind }, { signal, onUpsert });
  };
  await Promise.all([
    tend('Pod', startPod),
    tend('PersistentVolumeClaim', provideVolume),
    tend('PersistentVolume', reclaimVolume),
  ]);
}

function faultOf(pod: KubeObject) {
  const images = listAt(pod, ['spec', 'containers']).map((container) => stringAt(container, ['image']));
  const asked = [pod.metadata.annotations?.[FAULT_ANNOTATION], ...images].join(' ');
  return (Object.keys(FAULTS) as Fault[]).find((fault) => asked.includes(fault));
}

async function startPod(cluster: Cluster, pod: KubeObject) {
  const fault = faultOf(pod);
  if (fault === 'pending' || valueAt(pod, ['status', 'startTime'])) return;
  const now = new Date().toISOString().replace(/\.\d+/, '');
  const { phase, container } = outcomeOf(pod, fault, now);
  const ready = phase === 'Running' && !fault;
  const status = {
    phase,
    startTime: now,
    podIP: '10.244.0.1',
    conditions: ['ContainersReady', 'Ready'].map((type) => {
      return { type, status: ready ? 'True' : 'False', lastTransitionTime: now };
    }),
    containerStatuses: listAt(pod, ['spec', 'containers']).map((spec) => {
      const [name, image] = [stringAt(spec, ['name']), stringAt(spec, ['image'])];
      return { name, image, imageID: '', restartCount: 0, ready, ...container };
    }),
  };
  if (fault) await cluster.apply(warningAbout(pod, FAULTS[fault].state.waiting.message, now));
  await cluster.patch(refOf(pod), { status }, { subresource: 'status', fieldManager: 'kubelet' });
}

function outcomeOf(pod: KubeObject, fault: Exclude<Fault, 'pending'> | undefined, now: string) {
  const restartPolicy = stringAt(pod, ['spec', 'restartPolicy']);
  if (fault === 'crash' && restartPolicy === 'Never') {
    return { phase: 'Failed', container: { state: { terminated: CRASH } } };
  }
  if (fault) return { phase: fault === 'crash' ? 'Running' : 'Pending', container: FAULTS[fault] };
  if (restartPolicy === 'Always')
    return { phase: 'Running', container: { state: { running: { startedAt: now } } } };
  return { phase: 'Succeeded', container: { state: { terminated: { exitCode: 0, reason: 'Completed' } } } };
}

function warningAbout(pod: KubeObject, message: string, now: string) {
  const { name, namespace, uid } = pod.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `${name}.${uid}`, namespace },
    involvedObject: { ...refOf(pod), uid },
    type: 'Warning',
    reason: 'BackOff',
    message,
    count: 1,
    lastTimestamp: now,
  };
}

async function provideVolume(cluster: Cluster, claim: KubeObject) {
  if (valueAt(claim, ['spec', 'volumeName'])) return;
  const { name, namespace, uid } = claim.metadata;
  await cluster.apply({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pvc-${uid}` },
    spec: {
      capacity: valueAt(claim, ['spec', 'resources', 'requests']),
      accessModes: valueAt(claim, ['spec', 'accessModes']),
      storageClassName: valueAt(claim, ['spec', 'storageClassName']),
      volumeMode: valueAt(claim, ['spec', 'volumeMode']),
      claimRef: { name, namespace, uid },
      csi: { driver: 'keelson.test', volumeHandle: uid },
    },
  });
}

async function reclaimVolume(cluster: Cluster, volume: KubeObject) {
  const isOurs = stringAt(volume, ['spec', 'csi', 'driver']) === 'keelson.test';
  if (isOurs && stringAt(volume, ['status', 'phase']) === 'Released') await cluster.delete(refOf(volume));
}
