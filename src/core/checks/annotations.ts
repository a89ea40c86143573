import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { uniqueBy } from '../objects/collections.js';
import { describeOrigin, type Origin } from '../objects/origin.js';
import { percentEncoded } from '../objects/url.js';
import { isInside, repositoryRoot } from '../sources/paths.js';
import type { Finding } from './types.js';

/* Findings in the forms that code hosts show beside the source. */

const STDIN = '<stdin>';

type Position = Pick<Origin, 'file' | 'line' | 'column'>;

/** Code hosts look for a file from the top of the repository, wherever the command ran. */
export function fromRepositoryTop(findings: readonly Finding[], cwd: string): readonly Finding[] {
  const top = repositoryRoot(cwd);
  if (top === undefined) return findings;
  return findings.map((finding) => {
    const { file = STDIN } = finding.at;
    const path = resolve(cwd, file);
    if (file === STDIN || !isInside(top, path)) return finding;
    return { ...finding, at: { ...finding.at, file: relative(top, path) || '.' } };
  });
}

/** Piped text has no file, so its Helm template stands in, without a line: those of the output differ. */
function positionOf({ at: { file, line, column, template } }: Finding): Position {
  if (file === STDIN) return { file: template };
  return file === undefined ? {} : { file: file.replaceAll(sep, '/'), line, column };
}

/** With the construct, component or template, which a file and a line do not show. */
function fullMessage({ at, message, next, environment }: Finding): string {
  const owner = describeOrigin({ ...at, file: undefined, line: undefined, column: undefined });
  return [environment && `In ${environment}:`, message, owner && `(${owner})`, next]
    .filter(Boolean)
    .join(' ');
}

/** A SARIF 2.1.0 log, with the fields that GitHub's code scanning requires. */
export function toSarif(findings: readonly Finding[], version: string): object {
  const rules = uniqueBy(findings, ({ code }) => code).map(ruleOf);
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

/** Code scanning shows the short description as the title of an alert. */
function ruleOf({ code, check }: Finding): object {
  const words = code.slice(code.indexOf('/') + 1).replaceAll('-', ' ');
  return {
    id: code,
    shortDescription: { text: words.charAt(0).toUpperCase() + words.slice(1) },
    fullDescription: { text: `A finding of Keelson's ${check} check.` },
    help: {
      text: `Each alert says what to do next. Keelson's docs/checks.md describes ${code}, and how to silence it.`,
    },
  };
}

/** In a message, `{0}` is a placeholder and `[text](target)` a link. */
function sarifText(text: string): string {
  return text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (');
}

/** Code scanning refuses a whole log for one result with no file, so the object's id stands in for one. */
function physicalLocation(finding: Finding): object {
  const { file = finding.holder.replace(/^\//, '') || '.', line = 1, column } = positionOf(finding);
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
