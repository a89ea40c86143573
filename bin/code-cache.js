const fs = require('node:fs');
const Module = require('node:module');
const { homedir } = require('node:os');
const { dirname, join, resolve, sep } = require('node:path');
const { Script } = require('node:vm');

const LIB = join(__dirname, '..', 'lib') + sep;
const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * Gives a `require` for the files of lib. Compiling takes half of a short run, so it keeps V8's bytecode for the
 * next run. That holds code and never data.
 */
function cachingRequire(argv) {
  if (Module.enableCompileCache) {
    Module.enableCompileCache();
    return require;
  }
  const isWanted = !process.env.NODE_DISABLE_COMPILE_CACHE && !process.sourceMapsEnabled;
  const folder = isWanted && ifPossible(() => cacheFolder(argv));
  return folder ? requireOnNode20(folder) : require;
}

/** Node 20 has no compile cache. Delete this and all below it when the package needs Node 22. */
function requireOnNode20(folder) {
  const nodeRequire = Module.createRequire(join(LIB, 'main.cjs'));
  const modules = new Map();
  const compiledAnew = new Map();

  function requireIn(directory) {
    const requireChunk = (name) => {
      const file = name.endsWith('.cjs') ? resolve(directory, name) : '';
      return file.startsWith(LIB) ? (modules.get(file) ?? load(file)).exports : nodeRequire(name);
    };
    return Object.assign(requireChunk, nodeRequire);
  }

  function load(file) {
    const module = { exports: {} };
    modules.set(file, module);
    compile(file).runInThisContext()(module.exports, requireIn(dirname(file)), module, file, dirname(file));
    return module;
  }

  function compile(file) {
    const kept = join(folder, file.slice(LIB.length).replaceAll(sep, '+'));
    const cachedData = ifPossible(() => fs.readFileSync(kept));
    const source = `(function (exports, require, module, __filename, __dirname) {\n${fs.readFileSync(file, 'utf8')}\n})`;
    const script = new Script(source, { filename: file, lineOffset: -1, cachedData });
    if (!cachedData) compiledAnew.set(kept, script);
    return script;
  }

  // Code that was compiled under other flags would be of no use to ordinary runs.
  const isOrdinary = process.execArgv.length === 0 && !process.env.NODE_OPTIONS;
  // V8 compiles a function when it is first called, so only at the end does a script hold all that was needed.
  if (isOrdinary) process.on('exit', () => ifPossible(() => save(compiledAnew)));
  return requireIn(__dirname);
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

module.exports = { cachingRequire };
