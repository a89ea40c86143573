import { Flags, type Interfaces } from '@oclif/core';
import type { Trust } from '../core/packs/types.js';

export const packFlags = {
  'rules-key': Flags.string({
    summary: 'Public key that every pack from a registry must be signed with.',
    helpValue: 'FILE',
    env: 'KEELSON_RULES_KEY',
  }),
  'allow-unsigned-rules': Flags.boolean({
    summary: 'With no key, load packs from a registry without checking who published them.',
  }),
};

export function trustOf(flags: Partial<Interfaces.InferredFlags<typeof packFlags>>): Trust {
  return { key: flags['rules-key'] || undefined, allowUnsigned: flags['allow-unsigned-rules'] };
}
