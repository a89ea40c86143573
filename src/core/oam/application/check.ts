import type { Problem } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import { findCycle, prerequisitesOf } from './dependencies.js';
import type { Application, Component, Locate } from './model.js';
import { allSteps } from './workflow.js';

const LABEL_VALUE = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;

/** Checks how the parts of an Application refer to each other. The reader has already reported empty names. */
export function checkApplication(application: Application): Problem[] {
  const { components, policies, workflow } = application;
  const steps = workflow.isImplied ? [] : allSteps(workflow);
  return [
    ...invalidName('app', application),
    ...components.flatMap((component) => invalidName('component', component)),
    ...repeatedNames('component', components),
    ...repeatedNames('policy', policies),
    ...repeatedNames('step', steps),
    ...unknownDependencies(components),
    ...unknownOutputs(application),
    ...dependencyCycle(components),
  ];
}

function error(code: string, message: string, at: Origin, next: string): Problem {
  return { severity: 'error', code, message, at, next };
}

/** These names go into the labels of every object. */
function invalidName(noun: string, { name, locate }: Application | Component): Problem[] {
  if (name === '' || LABEL_VALUE.test(name)) return [];
  const message = `The ${noun} name "${name}" cannot be the value of a label.`;
  const next = 'Use at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.';
  return [error('oam/invalid-name', message, locate(), next)];
}

function repeatedNames(noun: string, entries: readonly { name: string; locate: Locate }[]): Problem[] {
  const firsts = new Map<string, Locate>();
  return entries.flatMap(({ name, locate }) => {
    const first = firsts.get(name);
    if (first && name !== '') {
      const message = `A ${noun} named "${name}" is already on line ${first(['name']).line}.`;
      return [error('oam/duplicate-name', message, locate(['name']), 'Rename one of the two.')];
    }
    firsts.set(name, locate);
    return [];
  });
}

function unknownDependencies(components: readonly Component[]): Problem[] {
  const names = new Set(components.map(({ name }) => name));
  return components.flatMap(({ name, dependsOn, locate }) =>
    dependsOn.flatMap((other, index) => {
      if (names.has(other)) return [];
      const message = `Component "${name}" depends on "${other}", which is no component of this app.`;
      const next = didYouMean(other, names) ?? 'Add that component, or remove it from dependsOn.';
      return [error('oam/unknown-component', message, locate(['dependsOn', index]), next)];
    }),
  );
}

function unknownOutputs({ components, workflow }: Application): Problem[] {
  const componentsAndSteps = [...components, ...allSteps(workflow)];
  const names = new Set(componentsAndSteps.flatMap(({ outputs }) => outputs.map(({ name }) => name)));
  return componentsAndSteps
    .flatMap(({ inputs }) => inputs.filter(({ from }) => from !== '' && !names.has(from)))
    .map(({ from, locate }) => {
      const next = didYouMean(from, names) ?? 'Add it to the outputs of a component or step.';
      return error('oam/unknown-output', `No output is named "${from}".`, locate(['from']), next);
    });
}

function dependencyCycle(components: readonly Component[]): Problem[] {
  const cycle = findCycle(prerequisitesOf(components));
  const first = components.find(({ name }) => name === cycle[0]);
  if (!first) return [];
  const message = `These components wait for each other: ${[...cycle, first.name].join(' → ')}.`;
  const next = 'Remove one of these dependsOn entries or inputs.';
  return [error('oam/dependency-cycle', message, first.locate(['dependsOn']), next)];
}
