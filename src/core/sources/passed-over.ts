import { dirname } from 'node:path';
import type { Problem } from '../objects/errors.js';
import { shortList } from '../objects/wording.js';
import type { PassedOver } from './files.js';

const NAMES_SHOWN = 3;

/** One warning for each reason. */
export function passedOverWarnings(passedOver: readonly PassedOver[]): Problem[] {
  const namesOf = (wanted: PassedOver['reason']): string[] =>
    passedOver
      .filter(({ reason }) => reason === wanted)
      .map(({ name }) => name)
      .sort();
  const foreign = namesOf('foreign');
  return [
    ...warning('what is no manifest, Appfile or devfile', foreign, adviceOnKustomize(foreign)),
    ...warning('construct apps, since a scan runs no code', namesOf('app'), 'To run one, name it with -f.'),
    ...warning('Helm charts', namesOf('chart'), 'To read one: `helm template CHART | keelson … -f -`.'),
    ...warning('what `keelson synth` wrote', namesOf('output'), 'To read it, name its folder with -f.'),
  ];
}

function warning(what: string, names: readonly string[], next?: string): Problem[] {
  if (names.length === 0) return [];
  const message = `Passed over ${what}: ${shortList(names, NAMES_SHOWN)}.`;
  return [{ severity: 'warning', code: 'source/passed-over', message, next }];
}

function adviceOnKustomize(names: readonly string[]): string | undefined {
  const kustomization = names.find((name) => /kustomization\.ya?ml$/.test(name));
  if (!kustomization) return undefined;
  return `Kustomize was not run. To run it: \`kubectl kustomize ${dirname(kustomization)} | keelson … -f -\`.`;
}
