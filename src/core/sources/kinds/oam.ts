import { basename } from 'node:path';
import { OAM_GROUP } from '../../oam/application/model.js';
import { type DataMap, isMap } from '../../objects/data.js';
import { groupOf } from '../../objects/object.js';
import { nearest } from '../../objects/suggest.js';
import { APPFILE_NAMES } from '../../project/conventions.js';
import type { OamDocument } from '../oam/render.js';
import type { SourceKind } from '../types.js';
import { manifests } from './manifests.js';

/** Objects that steer how an Application is rendered, and mean nothing to a cluster without KubeVela. */
const SUPPORT_KINDS =
  /^(Component|Trait|Policy|WorkflowStep)Definition$|^(DefinitionRevision|Workflow|Policy)$/;
/** A Compose file has `services` too, and may have a `name`, but these keys give it away. */
const COMPOSE_FIELDS = ['version', 'volumes', 'networks', 'configs', 'include'];

export const oam: SourceKind = {
  name: 'oam',
  ownsDocument: (value, fileName) => roleOf(value, fileName) !== undefined,
  async render(sources, context) {
    const documents = sources.flatMap((file) =>
      file.documents.map((document) => {
        return { file, document, kind: roleOf(document.value as DataMap, file.name) ?? 'oam-support' };
      }),
    );
    // Definitions with no app beside them are plain objects, on their way into a cluster.
    if (documents.every(({ kind }) => kind === 'oam-support')) return manifests.render(sources, context);
    const { renderOam } = await import('../oam/render.js');
    return renderOam(documents, context);
  },
};

function roleOf(value: DataMap, fileName: string): OamDocument['kind'] | undefined {
  const { apiVersion, kind } = value;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') {
    return isAppfile(value, fileName) ? 'appfile' : undefined;
  }
  if (groupOf(apiVersion) !== OAM_GROUP) return undefined;
  // A misspelt kind is for the Application's reader to refuse.
  if (kind === 'Application' || nearest(kind, ['Application'])) return 'application';
  return SUPPORT_KINDS.test(kind) ? 'oam-support' : undefined;
}

/** If the content is too faulty to tell, the conventional file name does. */
function isAppfile(value: DataMap, fileName: string): boolean {
  if (!('kind' in value) && APPFILE_NAMES.includes(basename(fileName))) return true;
  return 'name' in value && isMap(value.services) && !COMPOSE_FIELDS.some((field) => field in value);
}
