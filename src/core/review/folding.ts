import type { FieldChange } from '../diff/fields.js';
import type { ObjectChange } from '../diff/objects.js';
import { matchesPattern } from '../graph/patterns.js';
import { parseKubePath } from '../objects/field-path.js';

const VERSION_LABELS = new Set(['helm.sh/chart', 'chart', 'app.kubernetes.io/version']);
const GENERATED_ANNOTATION = /checksum|(^|[/._-])hash($|[/._-])|^controller-gen\.kubebuilder\.io\/version$/i;

/** Decides which changed fields a reviewer need not read. */
export class Folding {
  readonly #patterns: readonly string[];
  /** The new names of the objects whose hash changed, by their old names. */
  readonly #newNames = new Map<unknown, unknown>();

  /** Each pattern is `PATH` or `Kind:PATH`, where `*` stands for any text. */
  constructor(patterns: readonly string[], changes: readonly ObjectChange[]) {
    this.#patterns = patterns.map((pattern) => (/^[A-Z]\w*:/.test(pattern) ? pattern : `*:${pattern}`));
    for (const { formerId, before, after } of changes) {
      if (formerId) this.#newNames.set(before?.object.metadata.name, after?.object.metadata.name);
    }
  }

  isFolded(kind: string, field: FieldChange): boolean {
    return isBookkeeping(field) || this.#followsRename(field) || this.#isListed(kind, field);
  }

  /** Whether the field only names a generated object by its new hash. */
  #followsRename({ before, after }: FieldChange): boolean {
    return after !== undefined && this.#newNames.get(before) === after;
  }

  #isListed(kind: string, { path, keyedPath = path }: FieldChange): boolean {
    const names = [path, keyedPath, parseKubePath(path).join('.')].map((name) => `${kind}:${name}`);
    const withContents = this.#patterns.flatMap((pattern) => [pattern, `${pattern}.*`, `${pattern}[*`]);
    return withContents.some((pattern) => names.some((name) => matchesPattern(pattern, name)));
  }
}

/** Whether a tool rewrites the field whenever something else changes. */
function isBookkeeping({ path }: FieldChange): boolean {
  const steps = parseKubePath(path).map(String);
  const [map, key = ''] = steps.slice(-2);
  if (map === 'labels') return VERSION_LABELS.has(key);
  if (map === 'annotations') return GENERATED_ANNOTATION.test(key);
  return steps[0] === 'sops';
}
