import { rmSync } from 'node:fs';
import { buildCli, writeCommandManifest } from './cli.js';
import { buildLazyBundles } from './lazy.js';
import { buildLibrary } from './library.js';
import { writeNotices } from './notices.js';
import { buildWebPage } from './web.js';

rmSync('lib', { recursive: true, force: true });
const [cli, lazy, page] = await Promise.all([buildCli(), buildLazyBundles(), buildWebPage(), buildLibrary()]);
writeNotices([...cli, ...lazy, ...Object.keys(page.inputs)]);
await writeCommandManifest();
