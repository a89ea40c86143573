import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeOrigin } from '../../objects/origin.js';
import type { Finding } from '../check/check.js';

/* Findings in the forms that code hosts show beside the source. */

function fileOf({ at }: Finding): string | undefined {
  return at.file === '<stdin>' ? undefined : at.file?.replaceAll(sep, '/');
}

/** Says the part of the place that a file and a line cannot. */
function fullMessage({ at, message, next }: Finding): string {
  const owner = describeOrigin({ ...at, file: undefined, line: undefined, column: undefined });
  return [message, owner && `(${owner})`, next].filter(Boolean).join(' ');
}

/** A SARIF 2.1.0 log. */
export function toSarif(findings: readonly Finding[], version: string): object {
  const codes = [...new Set(findings.map(({ code }) => code))].sort();
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: id.replace('graph/', '').replace('-', ' ') },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.code,
    level: finding.severity,
    message: { text: fullMessage(finding) },
    locations: [
      {
        physicalLocation: physicalLocation(finding),
        logicalLocations: [{ fullyQualifiedName: finding.holder }],
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'keelson', version, rules } }, results }],
  };
}

function physicalLocation(finding: Finding): object | undefined {
  const file = fileOf(finding);
  if (file === undefined) return undefined;
  const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split('/').map(encodeURIComponent).join('/');
  const { line, column } = finding.at;
  return {
    artifactLocation: { uri },
    region: line === undefined ? undefined : { startLine: line, startColumn: column },
  };
}

/** Workflow commands for GitHub Actions, one a line. */
export function toGithubAnnotations(findings: readonly Finding[]): string {
  const lines = findings.map((finding) => {
    const file = fileOf(finding);
    const place = file === undefined ? {} : { file, line: finding.at.line, col: finding.at.column };
    const properties = Object.entries({ ...place, title: finding.code })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`);
    return `::${finding.severity} ${properties.join(',')}::${fullMessage(finding).replace(/[%\p{Cc}]/gu, encodeURIComponent)}`;
  });
  return lines.join('\n');
}
