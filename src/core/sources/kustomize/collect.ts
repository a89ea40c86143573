import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { type DataMap, isMap, listAt, stringAt } from '../../objects/data.js';
import { sha256 } from '../../objects/digest.js';
import { collectProblems, type Problem, UserError } from '../../objects/errors.js';
import { isFolder } from '../../objects/folders.js';
import { stringifyJson } from '../../objects/json.js';
import type { Origin } from '../../objects/origin.js';
import { decodeLoosely, decodeText } from '../../objects/text.js';
import { readDocuments } from '../../objects/yaml/read.js';
import { writeYamlStream } from '../../objects/yaml/write.js';
import type { ChartOptions } from '../helm/render.js';
import { documentsInString, documentsOrNone, itemsOf, type Located, locatedObject } from '../located.js';
import { entryAt, isInside, readWithin } from '../paths.js';
import { isEncrypted, openEncrypted } from '../sops.js';
import { withoutPassword } from '../tools/fetch.js';
import type { Rendered } from '../types.js';
import { NotAvailable, unseenOf } from '../unseen.js';
import { renderChartEntry } from './charts.js';
import {
  filesNamedBy,
  findKustomization,
  isInline,
  isRemote,
  PLUGIN_FIELDS,
  RESOURCE_FIELDS,
  textsOf,
} from './references.js';
import { fetchRemote } from './remote.js';

/** A folder, and where its copy goes. */
export interface Place {
  folder: string;
  /** An absolute path in the copy. For the user's own folders it is the same as `folder`. */
  copy: string;
  /** No file outside this folder is read. */
  boundary: string;
  /** Set for a fetched folder: where the user's files name it. */
  namedAt?: Origin;
  /** The folders of the kustomizations that lead here. */
  includedBy: readonly string[];
}

/** One kustomization, with what it takes to trace the objects that it gives. */
export interface Layer {
  /** Its own settings, and then those that Flux or Argo CD add. */
  settings: Located[];
  /** Bases, and functions that read the objects of a file or chart. */
  resources: (Layer | (() => Located[]))[];
  components: Layer[];
  /** The documents of a file that the settings name. */
  read(reference: string): Located[];
}

/** Gathers all the files of a kustomization, with remote bases fetched, charts rendered and SOPS files opened. */
export class Collector {
  /** By their absolute paths in the copy. */
  readonly files = new Map<string, string | Buffer>();
  readonly inputs = new Set<string>();
  readonly problems: Problem[] = [];
  /** The charts that were rendered, and whatever had to be left out. */
  readonly parts: Rendered[] = [];
  /** The entries that name a file outside their own folder, which Kustomize allows only when told to. */
  readonly outsideFolder: Origin[] = [];
  hasEncryptedFile = false;

  constructor(private readonly options: ChartOptions) {}

  /** `additions` are laid over the folder's kustomization file, or stand in for it if there is none. */
  async addKustomization(place: Place, at: Origin, additions?: Located): Promise<Layer> {
    const own = await this.#readSettings(place, at, additions !== undefined);
    const settings = [own, additions].filter((each) => each !== undefined);
    const layer: Layer = {
      settings,
      resources: [],
      components: [],
      read: (name) => this.#documents(place, name),
    };
    const written: DataMap = {};
    for (const each of settings) layOver(written, await this.#follow(each, place, layer));
    // Kustomize refuses a kustomization with nothing in it, which is what leaving parts out may give.
    if (listAt(written, ['resources']).length === 0) written.buildMetadata ??= [];
    this.files.set(join(place.copy, 'kustomization.yaml'), stringifyJson(written));
    return layer;
  }

  /** A kustomization of objects that have been rendered already, as a post-renderer has. */
  addObjects(place: Place, objects: readonly Located[], additions?: Located): Layer {
    const settings = isMap(additions?.value) ? additions.value : {};
    this.files.set(join(place.copy, 'objects.yaml'), asStream(objects));
    this.files.set(
      join(place.copy, 'kustomization.yaml'),
      stringifyJson({ ...settings, resources: ['objects.yaml'] }),
    );
    return {
      settings: additions ? [additions] : [],
      resources: [() => [...objects]],
      components: [],
      read: () => [],
    };
  }

  async #readSettings(place: Place, at: Origin, isOptional: boolean): Promise<Located | undefined> {
    const { name } = entryAt(place.folder, this.options.cwd);
    if (place.includedBy.includes(place.folder)) {
      throw new UserError(`${name} includes itself.`, {
        code: 'kustomize/cycle',
        at,
        next: 'Remove this entry.',
      });
    }
    const path = findKustomization(place.folder);
    if (!place.namedAt) this.inputs.add(place.folder);
    if (!path && isOptional) return undefined;
    if (!path) {
      const next = 'Add one, or list the files of the folder one by one.';
      throw new UserError(`${name} has no kustomization.yaml.`, {
        code: 'kustomize/no-kustomization',
        at,
        next,
      });
    }
    const file = entryAt(path, this.options.cwd);
    if (!place.namedAt) this.inputs.add(path);
    const text = decodeText(readWithin(place.boundary, file, at), file.name);
    const [document] = readDocuments(text, file.name, 'kubectl', []);
    return document && located(document, place);
  }

  /** Adds all that the settings name, and gives the settings as the copy needs them. */
  async #follow(settings: Located, place: Place, layer: Layer): Promise<DataMap> {
    const {
      helmCharts: _charts,
      helmGlobals: _globals,
      ...written
    } = isMap(settings.value) ? settings.value : {};
    for (const field of [...RESOURCE_FIELDS, ...PLUGIN_FIELDS].filter((each) =>
      Array.isArray(written[each]),
    )) {
      const entries = itemsOf(settings, [field]);
      // An entry that is no text stays, for Kustomize to refuse.
      const kept = entries
        .map(({ value }) => value)
        .filter((value) => value !== null && typeof value !== 'string');
      for (const entry of textsOf(entries)) {
        const name = await collectProblems(this.problems, () =>
          PLUGIN_FIELDS.includes(field)
            ? this.#addPlugin(entry, place)
            : this.#addResource(entry, field, place, layer),
        );
        if (name !== undefined) kept.push(name);
      }
      written[field] = kept;
    }
    await this.#addFiles(filesNamedBy(settings), place);
    for (const entry of itemsOf(settings, ['helmCharts'])) {
      const name = await collectProblems(this.problems, () => this.#addChart(entry, settings, place, layer));
      if (name !== undefined) written.resources = [...listAt(written, ['resources']), name];
    }
    return written;
  }

  /** Gives the entry's path in the copy, or nothing if it has to be left out. */
  async #addResource(
    entry: Located<string>,
    field: string,
    place: Place,
    layer: Layer,
  ): Promise<string | undefined> {
    const at = entry.locate([]);
    const target = isRemote(entry.value) ? await this.#fetch(entry, place) : below(place, entry.value);
    if (!target) return undefined;
    const name = relative(place.copy, target.copy) || '.';
    if (isFolder(target.folder)) {
      // Kustomize lets a base lie anywhere, and keeps only its files from doing so.
      const isWithin = target.namedAt || isInside(realpathSync(target.boundary), realpathSync(target.folder));
      const inner = await this.addKustomization(
        isWithin ? target : { ...target, boundary: target.folder },
        at,
      );
      (field === 'components' ? layer.components : layer.resources).push(inner);
    } else {
      await this.#addFile(target, place, at);
      layer.resources.push(() => this.#documents({ ...place, namedAt: target.namedAt }, name));
    }
    return name;
  }

  async #fetch(entry: Located<string>, place: Place): Promise<Place | undefined> {
    const namedAt = entry.locate([]);
    try {
      const { folder, path } = await fetchRemote(entry.value, this.options.offline);
      const copy = join(place.copy, `.remote-${sha256(entry.value).slice(0, 12)}`);
      return {
        ...below({ ...place, folder, copy, boundary: folder, namedAt }, path),
        includedBy: [...place.includedBy, place.folder],
      };
    } catch (error) {
      if (!(error instanceof NotAvailable)) throw error;
      this.parts.push({ objects: [], unseen: [unseenOf({ what: 'A remote base', at: namedAt }, error)] });
      return undefined;
    }
  }

  /** Only Kustomize's built-in plugins are kept, since any other would run the repository's code. */
  async #addPlugin(entry: Located<string>, place: Place): Promise<string | undefined> {
    const { value: reference } = entry;
    if (!isInline(reference) && (isRemote(reference) || isFolder(resolve(place.folder, reference)))) {
      const unused: Layer = { settings: [], resources: [], components: [], read: () => [] };
      return this.#addResource(entry, 'resources', place, unused);
    }
    if (!isInline(reference)) await this.#addFile(below(place, reference), place, entry.locate([]));
    const configurations = isInline(reference) ? documentsInString(entry) : this.#documents(place, reference);
    const plugin = configurations.find(({ value }) => !isBuiltIn(value));
    if (!plugin) {
      await this.#addFiles(configurations.flatMap(filesNamedBy), place);
      return reference;
    }
    const what = `The plugin ${stringAt(plugin.value, ['kind'])}`;
    const cause = {
      message: 'Keelson runs no Kustomize plugins.',
      next: 'Pipe the output of `kustomize build` to `-f -`.',
    };
    this.parts.push({ objects: [], unseen: [unseenOf({ what, at: entry.locate([]) }, cause)] });
    return undefined;
  }

  async #addChart(
    entry: Located,
    settings: Located,
    place: Place,
    layer: Layer,
  ): Promise<string | undefined> {
    // What `lookup` finds must not reach the cache, and Kustomize gives its charts no cluster either.
    const rendered = await renderChartEntry(entry, settings, place.folder, {
      ...this.options,
      target: undefined,
    });
    this.parts.push({ ...rendered, objects: [] });
    if (rendered.objects.length === 0) return undefined;
    const objects = rendered.objects.map(locatedObject);
    const name = `.chart-${layer.resources.length}.yaml`;
    this.files.set(join(place.copy, name), asStream(objects));
    layer.resources.push(() => objects);
    return name;
  }

  async #addFiles(references: readonly Located<string>[], place: Place): Promise<void> {
    for (const reference of references) {
      const at = reference.locate([]);
      await collectProblems(this.problems, async () => {
        if (!isRemote(reference.value)) return this.#addFile(below(place, reference.value), place, at);
        if (!this.options.offline) return;
        const message = `${withoutPassword(reference.value)} is needed, and --offline forbids fetching it.`;
        throw new NotAvailable(message, { code: 'source/offline', at });
      });
    }
  }

  async #addFile(target: Place, owner: Place, at: Origin): Promise<void> {
    const file = entryAt(target.folder, this.options.cwd);
    if (!target.namedAt) this.inputs.add(file.path);
    const content = readWithin(target.boundary, file, at);
    if (!isInside(owner.copy, target.copy)) this.outsideFolder.push(at);
    const text = decodeLoosely(content);
    const needsOpening = isEncrypted(text);
    this.hasEncryptedFile ||= needsOpening;
    this.files.set(target.copy, needsOpening ? await openEncrypted(text, file.name, this.options) : content);
  }

  textOf(path: string): string {
    const content = this.files.get(path) ?? '';
    return typeof content === 'string' ? content : decodeLoosely(content);
  }

  #documents(place: Place, reference: string): Located[] {
    const text = this.textOf(resolve(place.copy, reference));
    const { name } = entryAt(resolve(place.folder, reference), this.options.cwd);
    return documentsOrNone(text, name).map((document) => located(document, place));
  }
}

function asStream(objects: readonly Located[]): string {
  return writeYamlStream(objects.map(({ value }) => value));
}

function below(place: Place, reference: string): Place {
  const [folder, copy] = [resolve(place.folder, reference), resolve(place.copy, reference)];
  return { ...place, folder, copy, includedBy: [...place.includedBy, place.folder] };
}

function located(document: Located, { namedAt }: Place): Located {
  return namedAt ? { value: document.value, locate: () => namedAt } : document;
}

function isBuiltIn(configuration: unknown): boolean {
  const kind = stringAt(configuration, ['kind']);
  return stringAt(configuration, ['apiVersion']) === 'builtin' && kind !== 'HelmChartInflationGenerator';
}

/** As `kustomize edit` does: lists grow, maps merge, and an image or replica count replaces that of its name. */
function layOver(settings: DataMap, additions: DataMap): void {
  for (const [field, added] of Object.entries(additions)) {
    const present = settings[field];
    if (Array.isArray(present) && Array.isArray(added)) {
      const names = new Set(added.flatMap((item) => stringAt(item, ['name']) ?? []));
      settings[field] = [...present.filter((item) => !names.has(stringAt(item, ['name']) ?? '')), ...added];
    } else if (added !== undefined) {
      settings[field] = isMap(present) && isMap(added) ? { ...present, ...added } : added;
    }
  }
}
