import { type ContainerStatus, containerStatuses } from '../../cluster/containers.js';
import { eventsAbout, isWarning, reasonOf, textOfEvent } from '../../cluster/events.js';
import { lastLogLines } from '../../cluster/logs/last-lines.js';
import { Redactor } from '../../cluster/logs/redactor.js';
import type { ClusterReader, LogOptions } from '../../cluster/types.js';
import { faultyContainer } from '../../health/pod.js';
import { healthOf } from '../../health/rules.js';
import { KeelsonError } from '../../objects/errors.js';
import { type KubeObject, nameOf } from '../../objects/object.js';

const PODS_SHOWN = 3;
const EVENTS_SHOWN = 3;
const LOG_LINES_SHOWN = 20;
const LOG_LINE_LENGTH = 1000;

/** Lines that say why an object is unhealthy: the warnings about it, and the state, warnings and log of its Pods. */
export async function diagnose(
  cluster: ClusterReader,
  object: KubeObject,
  pods: readonly KubeObject[],
  redactor: Redactor,
): Promise<string[]> {
  const warningsAbout = (subject: KubeObject): Promise<string[]> =>
    orWhyNot('Its Events', () => warningLines(cluster, subject, redactor));
  const lines = object.kind === 'Pod' ? [] : await warningsAbout(object);

  const unhealthy = pods.filter((pod) => healthOf(pod).state !== 'healthy');
  const faultyFirst = new Set([...unhealthy.filter(faultyContainer), ...unhealthy]);
  for (const [index, pod] of [...faultyFirst].slice(0, PODS_SHOWN).entries()) {
    const details = await warningsAbout(pod);
    // Replicas mostly fail alike, so one log is enough.
    if (index === 0)
      details.push(...(await logOfFault(cluster, pod, { tailLines: LOG_LINES_SHOWN }, redactor)));
    lines.push(`Pod ${nameOf(pod)}: ${healthOf(pod).message}`, ...details.map((line) => `  ${line}`));
  }
  return lines;
}

type Tail = Pick<LogOptions, 'signal'> & { tailLines: number };

/** The end of the log of a Pod's failing container under a heading, or why it cannot be read. */
export function logOfFault(
  cluster: ClusterReader,
  pod: KubeObject,
  tail: Tail,
  redactor = new Redactor(),
): Promise<string[]> {
  return orWhyNot('Its log', () => logLines(cluster, pod, tail, redactor));
}

/** A diagnosis that fails must not hide the failure that it was to explain. */
async function orWhyNot(what: string, read: () => Promise<string[]>): Promise<string[]> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    return [`${what} cannot be read: ${error.message}`];
  }
}

/** The latest warning of each reason. That of `Unhealthy` names the failing probe, and quotes its output. */
async function warningLines(
  cluster: ClusterReader,
  object: KubeObject,
  redactor: Redactor,
): Promise<string[]> {
  const warnings = (await eventsAbout(cluster, object)).filter(isWarning);
  const latest = new Map(warnings.map((event) => [reasonOf(event), textOfEvent(event)]));
  if (latest.size === 0) return [];
  const redact = await redactor.forPod(cluster, object);
  return [...latest].slice(-EVENTS_SHOWN).map(([reason, text]) => `Event ${reason}: ${redact(text)}`);
}

async function logLines(
  cluster: ClusterReader,
  pod: KubeObject,
  tail: Tail,
  redactor: Redactor,
): Promise<string[]> {
  const status = faultyContainer(pod) ?? containerStatuses(pod).find(({ ready }) => !ready);
  if (!status?.containerID) return [];
  const options = { container: status.name, previous: hasRestarted(status), ...tail };
  const lines = await lastLogLines(cluster, pod, options, redactor);
  if (lines.length === 0) return [`Container ${status.name} has logged nothing.`];
  const shortened = lines.map((line) =>
    line.length > LOG_LINE_LENGTH ? `${line.slice(0, LOG_LINE_LENGTH)}…` : line,
  );
  return [`Last log lines of container ${status.name}:`, ...shortened.map((line) => `  ${line}`)];
}

/** The cause of a crash is in the log of the run that crashed, not in that of the run that followed it. */
function hasRestarted({ state, lastState }: ContainerStatus): boolean {
  return state?.running !== undefined && lastState?.terminated !== undefined;
}
