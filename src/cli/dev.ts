import { Flags, type Interfaces } from '@oclif/core';
import type { WorkspaceOptions } from '../core/dev/workspace.js';
import { WorkError } from '../core/objects/errors.js';
import { flattenFlags, flattenOptions } from './devfile-flags.js';
import { EXIT } from './exit-codes.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** What tells `dev` and `dev run` which containers are meant. */
export const workspaceFlags = {
  file: Flags.string({
    char: 'f',
    summary: 'The devfile, or its folder. Default: this folder.',
    helpValue: 'PATH',
  }),
  name: Flags.string({
    summary: "The app's name, to which .dev is added. Default: the devfile's.",
    helpValue: 'NAME',
  }),
  ...flattenFlags,
  namespace: { ...flattenFlags.namespace, summary: "The namespace to work in. Default: the kubeconfig's." },
};

export function workspaceOptions(
  flags: Partial<Interfaces.InferredFlags<typeof workspaceFlags>>,
  defaultNamespace: string,
): WorkspaceOptions {
  return {
    ...flattenOptions(flags),
    cwd: process.cwd(),
    file: flags.file ?? '.',
    name: flags.name,
    namespace: flags.namespace ?? defaultNamespace,
  };
}

/** Gives `work` a signal that Ctrl-C aborts. A second Ctrl-C exits at once. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const interruption = new AbortController();
  function interrupt(): void {
    if (interruption.signal.aborted) process.exit(EXIT.failed);
    interruption.abort(new WorkError('Interrupted.', { code: 'dev/interrupted' }));
  }
  for (const name of STOP_SIGNALS) process.on(name, interrupt);
  try {
    return await work(interruption.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
  }
}
