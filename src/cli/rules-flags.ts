import { Flags } from '@oclif/core';
import { repeatable } from './flags.js';

export const rulesFlags = {
  rules: Flags.string({
    summary: 'File or folder of reference rules for your own kinds.',
    helpValue: 'PATH',
    ...repeatable,
  }),
  external: Flags.string({
    summary: 'An object that something else creates, such as secret/tls. A * stands for any text.',
    helpValue: 'ID',
    ...repeatable,
  }),
};
