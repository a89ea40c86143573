import { rmSync } from 'node:fs';
import { buildCli, writeCommandManifest } from './cli.js';
import { buildLibrary } from './library.js';
import { writeNotices } from './notices.js';
import { buildWebPage } from './web.js';

rmSync('lib', { recursive: true, force: true });
const [cli] = await Promise.all([buildCli(), buildLibrary(), buildWebPage()]);
writeNotices(Object.keys(cli.inputs));
await writeCommandManifest();
