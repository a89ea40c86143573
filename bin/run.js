#!/usr/bin/env node
// This folder is CommonJS, because starting Node's loader of ES modules would add a tenth to a short run.
const argv = process.argv.slice(2);
require('./code-cache.js').keepCompiledCode(argv);
require('../lib/main.cjs').main(argv);
