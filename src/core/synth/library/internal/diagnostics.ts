import { findSourceMap } from 'node:module';
import type { IConstruct } from 'constructs';
import type { Problem } from '../../../objects/errors.js';
import { describeOrigin, type Origin } from '../../../objects/origin.js';
import { pathOf, recordEvent, runFolder, userFile } from '../../run/channel.js';

const callSites = new WeakMap<IConstruct, NodeJS.CallSite>();
const createdByApp = new WeakSet<IConstruct>();

/** Notes the line of the app that created a construct. Only the CLI uses it, so only its runs pay for it. */
export function rememberOrigin(construct: IConstruct, constructorCalled: NewableFunction): void {
  if (!runFolder) return;
  const format = Error.prepareStackTrace;
  Error.prepareStackTrace = (_error, sites) => sites;
  const trace: { stack?: NodeJS.CallSite[] } = {};
  Error.captureStackTrace(trace, constructorCalled);
  const site = trace.stack?.find((candidate) => userFile(candidate.getFileName() ?? ''));
  Error.prepareStackTrace = format;
  if (!site) return;
  callSites.set(construct, site);
  if (site === trace.stack?.[0]) createdByApp.add(construct);
}

/**
 * Whether the CLI is running the app, and the constructor was called by the app's own code rather than by a package.
 */
export function isCreatedByApp(construct: IConstruct): boolean {
  return createdByApp.has(construct);
}

export function originOfConstruct(construct: IConstruct): Origin {
  const site = callSites.get(construct);
  const script = site?.getFileName();
  if (!site || !script) return { construct: construct.node.path };
  const position = { line: site.getLineNumber() ?? 1, column: site.getColumnNumber() ?? 1 };
  const mapped = findSourceMap(script)?.findOrigin(position.line, position.column);
  const written =
    mapped && 'fileName' in mapped
      ? { file: pathOf(mapped.fileName), line: mapped.lineNumber, column: mapped.columnNumber }
      : { file: pathOf(script), ...position };
  return { ...written, construct: construct.node.path };
}

/** A fault of one construct, found long after the line that created it has run. */
export class ConstructError extends Error {
  readonly at: Origin;

  constructor(construct: IConstruct, message: string, cause?: unknown) {
    super(message, { cause });
    this.at = originOfConstruct(construct);
  }
}

export function warn(construct: IConstruct, warning: Omit<Problem, 'severity' | 'at'>): void {
  warnAt(originOfConstruct(construct), warning);
}

/** Sends the warning to the CLI if the CLI runs the app, and to Node's own warning channel otherwise. */
export function warnAt(at: Origin, warning: Omit<Problem, 'severity' | 'at'>): void {
  const { code, message, next } = warning;
  if (runFolder) recordEvent({ type: 'warning', problem: { ...warning, severity: 'warning', at } });
  else process.emitWarning(`${describeOrigin(at)}: ${message}`, { code, detail: next });
}
