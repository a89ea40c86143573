const fs = require('node:fs');
const Module = require('node:module');
const { homedir } = require('node:os');
const { dirname, join, sep } = require('node:path');
const { Script } = require('node:vm');

const LIB = join(__dirname, '..', 'lib') + sep;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Compiling takes half of a short run, so V8's bytecode is kept for the next. It holds code and never data. */
function keepCompiledCode(argv) {
  if (Module.enableCompileCache) Module.enableCompileCache();
  else if (!process.env.NODE_DISABLE_COMPILE_CACHE && !process.sourceMapsEnabled) keepOnNode20(argv);
}

/** Node 20 has no compile cache. Delete this and all below it when the package needs Node 22. */
function keepOnNode20(argv) {
  const folder = ifPossible(() => cacheFolder(argv));
  if (!folder) return;
  const compiledAnew = new Map();
  const loadAsUsual = require.extensions['.js'];
  require.extensions['.cjs'] = (module, file) => {
    if (!file.startsWith(LIB)) return loadAsUsual(module, file);
    const kept = join(folder, file.slice(LIB.length).replaceAll(sep, '+'));
    const cachedData = ifPossible(() => fs.readFileSync(kept));
    const source = `(function (exports, require, module, __filename, __dirname) {\n${fs.readFileSync(file, 'utf8')}\n})`;
    const script = new Script(source, { filename: file, lineOffset: -1, cachedData });
    if (!cachedData) compiledAnew.set(kept, script);
    script.runInThisContext()(module.exports, Module.createRequire(file), module, file, dirname(file));
  };
  // Code that was compiled under other flags would be of no use to ordinary runs.
  if (process.execArgv.length > 0 || process.env.NODE_OPTIONS) return;
  // V8 compiles a function when it is first called, so only at the end does a script hold all that was needed.
  process.on('exit', () => ifPossible(() => save(compiledAnew)));
}

/** Each command has a folder, as each calls other functions. Code from another user's folder is never run. */
function cacheFolder(argv) {
  const root = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'keelson', 'code');
  const build = join(root, `${fs.readFileSync(join(LIB, 'build-id'), 'utf8')}-${process.version}`);
  const folder = join(build, commandOf(argv));
  if (!fs.existsSync(build)) ifPossible(() => removeOldBuilds(root));
  makeFolder(folder);
  return !process.getuid || fs.statSync(folder).uid === process.getuid() ? folder : undefined;
}

/** Such as `up` or `graph-check`. No argument or flag may get into a folder's name. */
function commandOf([first = '', second = '']) {
  const isCommand = (...words) => fs.existsSync(`${join(LIB, 'commands', ...words)}.cjs`);
  if (!/^[a-z]+$/.test(first)) return 'other';
  if (/^[a-z-]+$/.test(second) && isCommand(first, second)) return `${first}-${second}`;
  return isCommand(first) || isCommand(first, 'index') ? first : 'other';
}

/** Node's own `recursive` option loops forever in places such as /proc. */
function makeFolder(folder) {
  if (fs.existsSync(folder) || dirname(folder) === folder) return;
  makeFolder(dirname(folder));
  fs.mkdirSync(folder, { mode: 0o700 });
}

function removeOldBuilds(root) {
  for (const name of fs.readdirSync(root)) {
    const build = join(root, name);
    if (Date.now() - fs.statSync(build).mtimeMs > DAY_MS) fs.rmSync(build, { recursive: true });
  }
}

function save(scripts) {
  for (const [file, script] of scripts) {
    const partial = `${file}.${process.pid}`;
    fs.writeFileSync(partial, script.createCachedData());
    fs.renameSync(partial, file);
  }
}

/** A cache that cannot be read or written costs time and nothing else. */
function ifPossible(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

module.exports = { keepCompiledCode };
