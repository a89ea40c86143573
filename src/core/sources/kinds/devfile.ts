import { basename } from 'node:path';
import { DEVFILE_NAMES } from '../../devfile/conventions.js';
import { partsOfDevfile } from '../devfile/parts.js';
import { renderEach } from '../merge.js';
import type { SourceKind } from '../types.js';

const DEVFILE_FIELDS = ['metadata', 'components', 'parent', 'commands', 'projects', 'starterProjects'];

export const devfile: SourceKind = {
  name: 'devfile',
  ownsDocument(value, fileName) {
    if (typeof value.kind === 'string' && typeof value.apiVersion === 'string') return false;
    if ('schemaVersion' in value && DEVFILE_FIELDS.some((field) => field in value)) return true;
    // If the content is too faulty to tell, the conventional file name does.
    return !('kind' in value) && DEVFILE_NAMES.includes(basename(fileName));
  },
  claims: async (source, context) => ({ paths: partsOfDevfile(source, context.devfile?.variables) }),
  async render(sources, context) {
    const { renderDevfile } = await import('../devfile/render.js');
    return renderEach(sources, (source) => renderDevfile(source, context));
  },
};
