import { rmSync } from 'node:fs';
import { buildCli, writeCommandManifest } from './cli.js';
import { buildLibrary } from './library.js';
import { buildWebPage } from './web.js';

rmSync('lib', { recursive: true, force: true });
await Promise.all([buildCli(), buildLibrary(), buildWebPage()]);
await writeCommandManifest();
