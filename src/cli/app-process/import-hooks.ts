/** The half of the preload that Node runs on its module loader's thread, for `import`. */
import type { InitializeHook, ResolveHook } from 'node:module';
import { pathToFileURL } from 'node:url';
import { recordInput } from '../../core/synth/run/channel.js';

let redirects = new Map<string, string>();

export const initialize: InitializeHook<Map<string, string>> = (data) => {
  redirects = data;
};

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const path = redirects.get(specifier);
  if (path) return { url: pathToFileURL(path).href, format: 'commonjs', shortCircuit: true };
  const resolved = await nextResolve(specifier, context);
  recordInput(resolved.url);
  return resolved;
};
