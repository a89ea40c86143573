import { Flags, type Interfaces } from '@oclif/core';
import type { ReviewOptions } from '../core/review/review.js';
import { repeatable, type sourceFlags, sourceOptions } from './flags.js';
import { type rulesFlags, trustOf } from './rules-flags.js';

export const REVIEW_FORMATS = ['text', 'json', 'markdown', 'github', 'sarif', 'html'] as const;
export type ReviewFormat = (typeof REVIEW_FORMATS)[number];

const helpGroup = 'REVIEW';

export const reviewFlags = {
  base: Flags.string({
    summary: 'Compare with the merge base of this git ref, or with another checkout, and use no cluster.',
    helpValue: 'REF|FOLDER',
    helpGroup,
    exclusive: ['force', 'adopt', 'replace', 'delete-data', 'create-namespace', 'image'],
  }),
  format: Flags.option({ options: REVIEW_FORMATS })({
    summary: 'Output format. Default: told from the name of the --output file, else text.',
    helpGroup,
    dependsOn: ['base'],
  }),
  crds: Flags.string({
    summary: 'File or folder of CustomResourceDefinitions to check custom resources against.',
    helpValue: 'PATH',
    helpGroup,
    dependsOn: ['base'],
    ...repeatable,
  }),
  fold: Flags.string({
    summary: 'Count the changes of these fields without showing them, as in "ConfigMap:data.build-*".',
    helpValue: 'PATTERN',
    helpGroup,
    dependsOn: ['base'],
    ...repeatable,
  }),
};

export type ReviewFlags = Partial<
  Interfaces.InferredFlags<typeof reviewFlags & typeof sourceFlags & typeof rulesFlags>
> & { 'allow-empty'?: boolean };

export function reviewOptions(base: string, flags: ReviewFlags): ReviewOptions {
  const sources = { ...sourceOptions(flags), allowEmpty: flags['allow-empty'] };
  return {
    base,
    sources,
    rules: flags.rules,
    trust: trustOf(flags),
    external: flags.external,
    fold: flags.fold,
    crds: flags.crds,
  };
}
