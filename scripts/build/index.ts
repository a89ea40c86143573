import { rmSync } from 'node:fs';
import { buildCli, writeCommandManifest } from './cli.js';
import { buildLibrary } from './library.js';
import { writeNotices } from './notices.js';
import { buildOclifExtras } from './oclif.js';
import { buildWebPage } from './web.js';

rmSync('lib', { recursive: true, force: true });
const [cli, extras, page] = await Promise.all([
  buildCli(),
  buildOclifExtras(),
  buildWebPage(),
  buildLibrary(),
]);
writeNotices(Object.keys({ ...cli.inputs, ...extras.inputs, ...page.inputs }));
await writeCommandManifest();
