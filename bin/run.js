#!/usr/bin/env node
import module from 'node:module';

// From Node 22, compiled code is kept between runs. It must be asked for before that code is loaded.
module.enableCompileCache?.();
const { main } = await import('../lib/main.js');
await main(process.argv.slice(2));
