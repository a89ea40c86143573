import { rmSync } from 'node:fs';
import { buildCli, writeCommandManifest } from './cli.js';
import { buildLibrary } from './library.js';
import { writeNotices } from './notices.js';
import { buildWebPage } from './web.js';

rmSync('lib', { recursive: true, force: true });
const [cli, page] = await Promise.all([buildCli(), buildWebPage(), buildLibrary()]);
writeNotices(Object.keys({ ...cli.inputs, ...page.inputs }));
await writeCommandManifest();
