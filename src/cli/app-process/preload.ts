/** Loaded into every Node process of a construct app, before the app's own code. */
import Module, { createRequire, register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { COMPILER_OPTIONS_VARIABLE, recordEvent, recordInput } from '../../core/synth/run/channel.js';
import { describeCrash } from '../../core/synth/run/crash.js';
import { EXIT } from '../exit-codes.js';
import { loadTypeScript } from './typescript.js';

interface CommonJsLoader {
  _resolveFilename(request: string, ...rest: unknown[]): string;
}

/** The app's own `constructs` if it has one, so that `instanceof Construct` holds for our classes too. */
function findConstructs(): string {
  const { resolve } = createRequire(__filename);
  return resolve('constructs', { paths: [process.cwd(), __dirname] });
}

function libraryRedirects(): Map<string, string> {
  const library = join(__dirname, 'index.cjs');
  return new Map([
    ['cdk8s', library],
    ['keelson', library],
    ['keelson/k8s', join(__dirname, 'k8s.cjs')],
    ['constructs', findConstructs()],
  ]);
}

function redirectRequire(redirects: ReadonlyMap<string, string>): void {
  const loader = Module as unknown as CommonJsLoader;
  const resolveFilename = loader._resolveFilename.bind(loader);
  loader._resolveFilename = (request, ...rest) => {
    const path = redirects.get(request) ?? resolveFilename(request, ...rest);
    recordInput(path);
    return path;
  };
}

function setUpLoaders(): void {
  const redirects = libraryRedirects();
  // An ES module app can use CommonJS packages, and all must share one library.
  redirectRequire(redirects);
  const compilerOptions = process.env[COMPILER_OPTIONS_VARIABLE];
  if (compilerOptions) {
    // Such an app is CommonJS throughout, and is spared the thread that hooks for `import` need.
    loadTypeScript(JSON.parse(compilerOptions));
  } else {
    register(pathToFileURL(join(__dirname, 'import-hooks.cjs')), { data: redirects });
  }
}

function reportCrashes(): void {
  // A chain of constructs is deeper than the default of 10 frames.
  Error.stackTraceLimit = 30;
  process.setSourceMapsEnabled(true);
  process.on('uncaughtException', (error) => {
    const appHandlesIt = process.listenerCount('uncaughtException') > 1;
    if (appHandlesIt) return;
    recordEvent({ type: 'crash', problem: describeCrash(error) });
    process.exit(EXIT.failed);
  });
}

// An app in another language drives the real cdk8s through jsii, which needs that package's own classes.
if (isMainThread && !process.env.JSII_AGENT) {
  setUpLoaders();
  reportCrashes();
}
