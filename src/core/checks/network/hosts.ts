import { containersOf } from '../../graph/containers.js';
import { type HostReference, isHost } from '../../graph/facts/types.js';
import { isHeadless } from '../../graph/network/services.js';
import { faultsOf, isError, type MissingPart } from '../../graph/resolve/faults.js';
import { hasWorkloads, isSharedNamespace } from '../../graph/resolve/presence.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { uniqueBy } from '../../objects/collections.js';
import { listAt } from '../../objects/data.js';
import { Adviser } from '../references/advice.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';

/** Host names in variables, arguments and ConfigMaps that lead to no Service, or to no port of it. */
export const serviceHosts: Check = {
  name: 'network',
  codes: { 'network/missing-service': 'error', 'network/missing-port': 'error' },
  prepare({ graph }) {
    const adviser = new Adviser(graph);
    return (node) => {
      const references = node.facts.references.filter(isHost);
      if (references.length === 0) return [];
      const judged = references.filter((reference) => isMeantAsService(graph, node, reference));
      const reports = judged.flatMap((reference) => judge(graph, node, reference, adviser) ?? []);
      return uniqueBy(reports, ({ target, part, field }) => [target, part, ...field].join(' '));
    };
  },
};

function isMeantAsService(graph: Graph, node: GraphNode, { host, target }: HostReference): boolean {
  if (host.confidence === 'possible') return false;
  if (host.confidence === 'certain') return true;
  // In a file, a short name may be one that the file itself defines, such as an upstream of nginx.
  const needsProof = host.isInFile || host.namespace !== undefined;
  return needsProof ? graph.index.find(target) !== undefined : !isHostAlias(graph, node, host.text);
}

function isHostAlias(graph: Graph, node: GraphNode, name: string): boolean {
  const aliases = listAt(containersOf(graph, node)[0]?.podSpec, ['hostAliases']);
  return aliases.some((alias) => listAt(alias, ['hostnames']).includes(name));
}

function judge(
  graph: Graph,
  node: GraphNode,
  reference: HostReference,
  adviser: Adviser,
): Report | undefined {
  const { host, target, field } = reference;
  const service = graph.index.find(target);
  const needsPort = host.port !== undefined && !(service && isHeadless(service));
  const required = {
    ...reference,
    optional: false,
    ports: needsPort ? [{ value: String(host.port), at: field }] : [],
  };
  const [fault] = faultsOf(graph, node, required);
  if (fault?.what === 'missing-port') return missingPort(graph, node, reference, fault, adviser);
  if (fault?.what !== 'missing-object') return undefined;

  const isLocal = target.namespace === node.namespace;
  const isInApp = isLocal || hasWorkloads(graph, target);
  // Files that put only a Role into a namespace say nothing about its Services.
  if (!isInApp && !graph.coverage(node.cluster)) return undefined;
  const isOwnService = host.confidence === 'certain' && isInApp && !isSharedNamespace(graph, target);
  const isSure = isOwnService && !host.isInFile && isError(required, fault);
  const place = isLocal ? '' : ` in ${target.namespace}`;
  return {
    code: 'network/missing-service',
    severity: isSure ? 'error' : 'warning',
    target: graph.index.idOf(target),
    field,
    message: `${describeObject(node)} names the host "${host.text}", but there is no Service "${target.name}"${place}.`,
    next: adviser.forMissingHost(target),
  };
}

function missingPort(
  graph: Graph,
  node: GraphNode,
  { host, target, field }: HostReference,
  { needed, available }: MissingPart,
  adviser: Adviser,
): Report {
  const numbers = available.map((ports) => ports.filter((port) => /^\d+$/.test(port)));
  return {
    code: 'network/missing-port',
    severity: host.isInFile || host.isPortImplied ? 'warning' : 'error',
    target: graph.index.idOf(target),
    part: needed.value,
    field,
    message: `${describeObject(node)} connects to port ${needed.value} of "${host.text}", which Service "${target.name}" does not have.`,
    next: adviser.forMissingPart('port', needed.value, numbers),
  };
}
