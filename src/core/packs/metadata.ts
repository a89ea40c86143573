import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { listOf, oneOf, parsed, record, text } from '../graph/table/shapes.js';
import type { GroupKind } from '../graph/types.js';
import { isMap } from '../objects/data.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { FieldPath, Origin } from '../objects/origin.js';
import { readOneDocument } from '../objects/yaml/read.js';
import { leavesFolder, normalPath } from './layout.js';

/** The releases of KubeAtlas whose way of running packs is followed here. */
const KUBEATLAS_RELEASES = '1.x';

interface Module {
  name: string;
  file: string;
  /** With slashes and without `data`, as OPA's compiler takes it. */
  entrypoint: string;
  match?: Partial<GroupKind>;
}

interface Fields {
  name: string;
  version: string;
  rego_api: 'v1';
  kubeatlas: string;
  modules: Module[];
}

export interface Metadata {
  name: string;
  modules: (Module & { at: Origin })[];
  warnings: Problem[];
}

const file = parsed(
  (path) => (leavesFolder(path) ? undefined : normalPath(path)),
  'a path inside the pack',
  'route.rego.',
);

const entrypoint = parsed(
  (query) => (/^data(\.\w+)+$/.test(query) ? query.split('.').slice(1).join('/') : undefined),
  'the path of a rule',
  'data.kubeatlas.rules.shop.queue.derive.',
);

const module = record<Module>(
  { name: text, file, entrypoint, match: record<Partial<GroupKind>>({ group: text, kind: text }) },
  [['name'], ['file'], ['entrypoint']],
);

const FIELDS = {
  name: text,
  version: text,
  rego_api: oneOf(['v1']),
  kubeatlas: text,
  modules: listOf(module),
};
const metadata = record<Fields>(FIELDS, [['name'], ['version'], ['rego_api'], ['kubeatlas'], ['modules']]);

/** Reads a pack's `metadata.yaml`. Throws all its faults at once. */
export function readMetadata(source: string, file: string): Metadata {
  const document = readOneDocument(source, file, 'core');
  const locate = (path: FieldPath): Origin => document?.locate(path) ?? { file };
  const problems: Problem[] = [];
  const fields = metadata(withoutDescriptions(document?.value ?? {}), [], (path, message, next) => {
    problems.push({ severity: 'error', code: 'pack/metadata', message, next, at: locate(path) });
  });
  throwIfErrors(problems);
  if (!includesOurReleases(fields.kubeatlas)) {
    problems.push({
      severity: 'warning',
      code: 'pack/kubeatlas-version',
      message: `This pack asks for KubeAtlas "${fields.kubeatlas}", and is run as KubeAtlas ${KUBEATLAS_RELEASES} would.`,
      at: locate(['kubeatlas']),
      next: 'Check its edges, or take an earlier version of the pack.',
    });
  }
  const modules = fields.modules.map((each, index) => ({ ...each, at: locate(['modules', index]) }));
  return { name: fields.name, modules, warnings: problems };
}

/**
 * Unknown fields such as `maintainers` are allowed. Every field that we read is required, so a typo is still
 * caught.
 */
function withoutDescriptions(value: unknown): unknown {
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => Object.hasOwn(FIELDS, key)));
}

function includesOurReleases(written: string): boolean {
  // Go's ranges join their parts with commas.
  const range = validRange(written.replaceAll(',', ' '));
  return range !== null && intersects(range, KUBEATLAS_RELEASES);
}
