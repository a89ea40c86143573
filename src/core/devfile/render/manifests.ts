import { append } from '../../objects/data.js';
import { type Problem, UserError } from '../../objects/errors.js';
import { readManifests } from '../../objects/manifests.js';
import { originOf, type SourcedObject } from '../../objects/object.js';
import type { Origin } from '../../objects/origin.js';
import type { Component } from '../model/components.js';
import { at } from '../places.js';
import type { Report } from '../report.js';

/** The objects of a kubernetes or openshift component, each with its line in the file that holds the text. */
export function objectsOfComponent(component: Component, report: Report): SourcedObject[] {
  const manifests = component.kubernetes ?? component.openshift ?? {};
  const start = { ...at(manifests, 'inlined'), component: component.name };
  // Line numbers carry over only from a file or a block scalar, and only those start in column 1.
  const keepsLines = start.column === 1;
  const inFile = (inner: Origin = {}): Origin => {
    if (!keepsLines || start.line === undefined) return start;
    return { file: start.file, line: start.line + (inner.line ?? 1) - 1, component: component.name };
  };
  const problems: Problem[] = [];
  try {
    return readManifests(manifests.inlined ?? '', start.file ?? component.name, problems).map((sourced) => ({
      object: sourced.object,
      origin: inFile(sourced.origin),
      locate: (path) => inFile(originOf(sourced, path)),
    }));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    append(problems, error.problems);
    return [];
  } finally {
    report.addAll(problems.map((problem) => ({ ...problem, at: inFile(problem.at) })));
  }
}
