import { groupBy } from '../../../objects/collections.js';
import { stringAt } from '../../../objects/data.js';
import { Names } from '../names.js';
import { YamlOutputType } from '../output-type.js';
import { ConstructError } from './diagnostics.js';
import type { Rendered, RenderedChart } from './render.js';
import { isApiObject } from './tree.js';

interface PlannedFile {
  /** Relative to the output folder, without the extension. */
  stem: string;
  objects: Rendered[];
}

/** Divides the charts' objects among files. Throws rather than let one file overwrite another. */
export function layOut(
  charts: readonly RenderedChart[],
  type: YamlOutputType,
  numbered: boolean,
): PlannedFile[] {
  const files = filesFor(charts, type, numbered);
  const byStem = new Map<string, PlannedFile>();
  for (const file of files) {
    const [earlier] = byStem.get(file.stem)?.objects ?? [];
    const [later] = file.objects;
    if (earlier && later) {
      const both = `'${earlier.construct.node.path}' and '${later.construct.node.path}'`;
      throw new ConstructError(
        later.construct,
        `${both} would both be written to ${file.stem}. Rename one of them.`,
      );
    }
    if (!earlier) byStem.set(file.stem, file);
  }
  return [...byStem.values()];
}

export function chartStems(charts: readonly RenderedChart[], numbered: boolean): string[] {
  return charts.map(({ chart }, index) => {
    const prefix = numbered ? `${String(index).padStart(4, '0')}-` : '';
    return prefix + Names.toDnsLabel(chart);
  });
}

function filesFor(charts: readonly RenderedChart[], type: YamlOutputType, numbered: boolean): PlannedFile[] {
  const stems = chartStems(charts, numbered);
  const all = charts.flatMap(({ objects }) => objects);
  switch (type) {
    case YamlOutputType.FILE_PER_APP:
      return charts.length > 0 ? [{ stem: 'app', objects: all }] : [];
    case YamlOutputType.FILE_PER_CHART:
      return charts.map(({ objects }, index) => ({ stem: `${stems[index]}`, objects }));
    case YamlOutputType.FILE_PER_RESOURCE:
      return filePerObject('', all, stemAfterPatches);
    case YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE:
      return charts.flatMap(({ objects }, index) =>
        filePerObject(`${stems[index]}/`, objects, stemBeforePatches),
      );
    default:
      throw new Error(`yamlOutputType must be a member of YamlOutputType, but is ${JSON.stringify(type)}.`);
  }
}

function stemAfterPatches({ manifest }: Rendered): string {
  return `${manifest?.kind}.${stringAt(manifest, ['metadata', 'name'])}`;
}

function stemBeforePatches(object: Rendered): string {
  const { construct } = object;
  return isApiObject(construct) ? `${construct.kind}.${construct.metadata.name}` : stemAfterPatches(object);
}

/** Only names that collide get the namespace, so that the other files keep the names that cdk8s gives. */
function filePerObject(
  folder: string,
  objects: Rendered[],
  stemOf: (object: Rendered) => string,
): PlannedFile[] {
  const safe = (name: string): string => name.replace(/[^\w.-]/g, '');
  const named = objects.map((object) => ({ object, stem: safe(stemOf(object)) }));
  const byStem = groupBy(named, ({ stem }) => stem);
  return named.map(({ object, stem }) => {
    const collides = byStem.get(stem)?.length !== 1;
    const namespace = collides ? stringAt(object.manifest, ['metadata', 'namespace']) : undefined;
    return { stem: folder + (namespace ? `${stem}.${safe(namespace)}` : stem), objects: [object] };
  });
}
