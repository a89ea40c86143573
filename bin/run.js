#!/usr/bin/env node
// This folder is CommonJS, because starting Node's loader of ES modules would add a tenth to a short run.
const argv = process.argv.slice(2);
const load = require('./code-cache.js').cachingRequire(argv);
load('../lib/main.cjs').main(argv);
