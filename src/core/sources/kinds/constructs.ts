import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CONFIG_FILE } from '../../synth/conventions.js';
import { renderEach } from '../merge.js';
import type { SourceKind } from '../types.js';

const CODE_FILE = /\.[cm]?[jt]s$/;

export const constructs: SourceKind = {
  name: 'constructs',
  runsCode: true,
  ownsPath(path, isFolder) {
    if (isFolder) return existsSync(join(path, CONFIG_FILE));
    return CODE_FILE.test(path) || basename(path) === CONFIG_FILE;
  },
  async render(sources, context) {
    const { renderConstructApp } = await import('../constructs/render.js');
    return renderEach(sources, (source) => renderConstructApp(source, context));
  },
};
