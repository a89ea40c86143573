import { Flags, type Interfaces } from '@oclif/core';
import type { Trust } from '../core/packs/types.js';
import { repeatable } from './flags.js';

export const rulesFlags = {
  rules: Flags.string({
    summary:
      'Reference rules for your own kinds: a YAML file, a folder, or a Rego pack (a folder or oci://).',
    helpValue: 'PATH',
    ...repeatable,
  }),
  'rules-key': Flags.string({
    summary: 'Public key that every pack from a registry must be signed with.',
    helpValue: 'FILE',
    env: 'KEELSON_RULES_KEY',
  }),
  'allow-unsigned-rules': Flags.boolean({
    summary: 'With no key, load packs from a registry without checking who published them.',
  }),
  external: Flags.string({
    summary: 'An object that something else creates, such as secret/tls. A * stands for any text.',
    helpValue: 'ID',
    ...repeatable,
  }),
};

export function trustOf(flags: Partial<Interfaces.InferredFlags<typeof rulesFlags>>): Trust {
  return { key: flags['rules-key'] || undefined, allowUnsigned: flags['allow-unsigned-rules'] };
}
