import { posix } from 'node:path';
import { unsupportedError } from '../limits.js';
import type { Arguments, Builtin, Package } from './builtin.js';

function clean(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

function requireUnix(args: Arguments): void {
  const system = args.values.length > 1 ? args.string(1) : 'unix';
  if (system === 'windows' || system === 'plan9') throw unsupportedError(`${args.name} for ${system}`);
}

function ofPath(run: (path: string) => string | boolean): Builtin {
  return {
    arity: 2,
    optional: 1,
    run: (args) => {
      requireUnix(args);
      return run(args.string(0));
    },
  };
}

function join(args: Arguments): string {
  requireUnix(args);
  const joined = args.strings(0).filter(Boolean).join('/');
  return joined && clean(joined);
}

export const path: Package = {
  Base: ofPath((path) => (path === '' ? '.' : posix.basename(path) || '/')),
  Clean: ofPath(clean),
  Dir: ofPath((path) => clean(path.slice(0, path.lastIndexOf('/') + 1))),
  Ext: ofPath((path) =>
    path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : '',
  ),
  IsAbs: ofPath((path) => path.startsWith('/')),
  Join: { arity: 2, optional: 1, run: join },
  Unix: { arity: 0, run: () => 'unix' },
};
