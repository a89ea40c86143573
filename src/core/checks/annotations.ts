import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeOrigin, type Origin } from '../objects/origin.js';
import { percentEncoded } from '../objects/url.js';
import type { Finding } from './types.js';

/* Findings in the forms that code hosts show beside the source. */

const RULES: Readonly<Record<string, { summary: string; help: string }>> = {
  'graph/missing-object': {
    summary: 'A reference names an object that does not exist',
    help: 'Correct the name or add the object. If something else creates it, declare it with --external.',
  },
  'graph/missing-key': {
    summary: 'A ConfigMap or Secret lacks a key that is read',
    help: 'Correct the key, add it, or mark the reference as optional.',
  },
  'graph/missing-port': {
    summary: 'A Service, Gateway or pod lacks a port that is used',
    help: 'Correct the port, or add it to the target.',
  },
  'graph/missing-volume': {
    summary: 'A workload mounts a volume that its pods do not have',
    help: 'Correct the name, add the volume, or remove the mount.',
  },
  'graph/no-match': {
    summary: 'A selector matches nothing',
    help: 'Correct the selector or the labels. If something else creates the matches, declare them with --external.',
  },
  'graph/no-grant': {
    summary: 'A reference crosses namespaces with no ReferenceGrant',
    help: 'Add a ReferenceGrant to the namespace of the target.',
  },
  'graph/duplicate': {
    summary: 'An object is defined twice',
    help: 'Rename or remove one of the two.',
  },
  'graph/wrong-kind': {
    summary: 'A known kind is in the wrong case or API group',
    help: 'Correct kind or apiVersion.',
  },
  'graph/unquoted': {
    summary: 'A number or boolean stands where Kubernetes takes only a string',
    help: 'Put the value in quotes.',
  },
  'pack/missing-object': {
    summary: 'An edge from a rule pack leads to an object that does not exist',
    help: 'Add the object. If something else creates it, declare it with --external.',
  },
  'graph/unknown': {
    summary: 'A reference could not be checked',
    help: 'Add the source that has the target, or read the cluster with --live.',
  },
};

const STDIN = '<stdin>';

type Position = Pick<Origin, 'file' | 'line' | 'column'>;

/** Piped text has no file, so its Helm template stands in, without a line: those of the output differ. */
function positionOf({ at: { file, line, column, template } }: Finding): Position {
  if (file === STDIN) return { file: template };
  return file === undefined ? {} : { file: file.replaceAll(sep, '/'), line, column };
}

/** With the construct, component or template, which a file and a line do not show. */
function fullMessage({ at, message, next }: Finding): string {
  const owner = describeOrigin({ ...at, file: undefined, line: undefined, column: undefined });
  return [message, owner && `(${owner})`, next].filter(Boolean).join(' ');
}

/** A SARIF 2.1.0 log, with the fields that GitHub's code scanning requires. */
export function toSarif(findings: readonly Finding[], version: string): object {
  const rules = Object.entries(RULES).map(([id, { summary, help }]) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}.` },
    help: { text: help },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.code,
    level: finding.severity,
    message: { text: sarifText(fullMessage(finding)) },
    locations: [
      {
        physicalLocation: physicalLocation(finding),
        logicalLocations: [{ fullyQualifiedName: finding.holder, kind: 'resource' }],
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'keelson', version, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}

/** In a message, `{0}` is a placeholder and `[text](target)` a link. */
function sarifText(text: string): string {
  return text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (');
}

/** Code scanning refuses a whole log for one result with no file, so the object's id stands in for one. */
function physicalLocation(finding: Finding): object {
  const { file = finding.holder.replace(/^\//, ''), line = 1, column } = positionOf(finding);
  const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split('/').map(percentEncoded).join('/');
  return { artifactLocation: { uri }, region: { startLine: line, startColumn: column } };
}

/** Workflow commands for GitHub Actions, one a line. */
export function toGithubAnnotations(findings: readonly Finding[]): string {
  const lines = findings.map((finding) => {
    const { file, line, column } = positionOf(finding);
    const properties = Object.entries({ file, line, col: column, title: finding.code })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`);
    const message = fullMessage(finding).replace(/[%\p{Cc}]/gu, encodeURIComponent);
    return `::${finding.severity} ${properties.join(',')}::${message}`;
  });
  return lines.join('\n');
}
