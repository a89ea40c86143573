import { compileCue } from '../../cue/compile.js';
import type { CueProgram } from '../../cue/types.js';
import { memoised } from '../../objects/collections.js';

const IMPORT_PATH = /^kube\/((?:[a-z\d.-]+\/)?v\d[a-z\d]*)$/;
const KIND = /^#([A-Z][a-zA-Z\d]*)$/;

const compileOnce = memoised((text: string) => compileCue(text));

/**
 * The package `kube/apps/v1` and its like, as far as one member such as `#Deployment` needs it. KubeVela made
 * these from the cluster's schemas. Here a member only supplies `apiVersion` and `kind`, since the rendered
 * object is checked against its schema anyway.
 */
export function kubePackage(importPath: string, member: string): CueProgram | undefined {
  const apiVersion = IMPORT_PATH.exec(importPath)?.[1];
  const kind = KIND.exec(member)?.[1];
  if (!apiVersion || !kind) return undefined;
  return compileOnce(`${member}: {apiVersion: "${apiVersion}", kind: "${kind}", ...}`);
}
