import { stringAt } from '../objects/data.js';
import { type KubeObject, nameOf } from '../objects/object.js';
import type { ClusterReader } from './types.js';

export const EVENT = { apiVersion: 'v1', kind: 'Event' };

/** The Events about an object, oldest first. If it has no UID, those about every object that had its name. */
export async function eventsAbout(cluster: ClusterReader, object: KubeObject): Promise<KubeObject[]> {
  const { namespace, uid } = object.metadata;
  const fieldSelector = uid
    ? `involvedObject.uid=${uid}`
    : `involvedObject.kind=${object.kind},involvedObject.name=${nameOf(object)}`;
  const { items } = await cluster.list(EVENT, { namespace, fieldSelector });
  return items.sort((a, b) => timeOf(a).localeCompare(timeOf(b)));
}

export const reasonOf = (event: KubeObject): string => stringAt(event, ['reason']) ?? '';
export const textOfEvent = (event: KubeObject): string => stringAt(event, ['message'])?.trim() ?? '';
export const isWarning = (event: KubeObject): boolean => event.type === 'Warning';
export const involvedUid = (event: KubeObject): string | undefined =>
  stringAt(event, ['involvedObject', 'uid']);

function timeOf(event: KubeObject): string {
  return stringAt(event, ['lastTimestamp']) ?? stringAt(event, ['eventTime']) ?? '';
}
