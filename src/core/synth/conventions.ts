export const CONFIG_FILE = 'cdk8s.yaml';

/** Where an app with no `cdk8s.yaml` starts. */
export const ENTRY_FILE = 'main.ts';
