import { Flags } from '@oclif/core';

/** Scripts written for cdk8s pass this. Keelson never checks for an upgrade, so it has nothing to turn off. */
export const cdk8sScriptFlags = { 'no-check-upgrade': Flags.boolean({ hidden: true }) };
