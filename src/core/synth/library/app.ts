import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Construct, type IConstruct } from 'constructs';
import { makeFolder } from '../../objects/folders.js';
import { CONSTRUCT_METADATA_FILE, recordEvent, runFolder, stagingFor } from '../run/channel.js';
import type { Chart } from './chart.js';
import { chartStems, layOut } from './internal/layout.js';
import {
  stripClusterNamespaces,
  warnOfDuplicates,
  warnOfMisreadStrings,
} from './internal/manifest-checks.js';
import {
  chartsInOrder,
  type Rendered,
  type RenderedChart,
  renderObjects,
  withCheckedTree,
  withConstructs,
} from './internal/render.js';
import { describeFiles, type WrittenFile } from './internal/report.js';
import { isApiObject } from './internal/tree.js';
import { writeStream } from './internal/yaml-writer.js';
import { YamlOutputType } from './output-type.js';
import { BUILT_IN_RESOLVERS, type IResolver } from './resolve.js';

export interface AppProps {
  /** @default - $CDK8S_OUTDIR, else "dist" */
  readonly outdir?: string;
  /** @default ".k8s.yaml" */
  readonly outputFileExtension?: string;
  /** @default YamlOutputType.FILE_PER_CHART */
  readonly yamlOutputType?: YamlOutputType;
  /**
   * Also writes `construct-metadata.json`, which maps names to construct paths.
   * @default - whether $CDK8S_RECORD_CONSTRUCT_METADATA is "true"
   */
  readonly recordConstructMetadata?: boolean;
  /** They see each value before the built-in resolvers do. */
  readonly resolvers?: IResolver[];
  /**
   * Leaves the namespace off cluster-scoped kinds, where a chart's default would put it. Not in cdk8s.
   * @default false
   */
  readonly stripClusterNamespaces?: boolean;
}

/** The root of a construct tree. */
export class App extends Construct {
  static of(construct: IConstruct): App {
    return construct.node.root as App;
  }

  /** Under `keelson synth` this is a staging folder, whose files are moved into place if the app succeeds. */
  readonly outdir: string;
  readonly outputFileExtension: string;
  readonly yamlOutputType: YamlOutputType;
  readonly resolvers: IResolver[];
  readonly #id = randomUUID();
  readonly #destination: string;
  readonly #recordsMetadata: boolean;
  readonly #stripsNamespaces: boolean;

  constructor(props: AppProps = {}) {
    super(undefined as never, '');
    const outdir = props.outdir ?? process.env.CDK8S_OUTDIR ?? 'dist';
    this.outdir = stagingFor(outdir);
    this.outputFileExtension = props.outputFileExtension ?? '.k8s.yaml';
    this.yamlOutputType = props.yamlOutputType ?? YamlOutputType.FILE_PER_CHART;
    this.resolvers = [...(props.resolvers ?? []), ...BUILT_IN_RESOLVERS];
    this.#destination = resolve(outdir);
    this.#recordsMetadata =
      props.recordConstructMetadata ?? process.env.CDK8S_RECORD_CONSTRUCT_METADATA === 'true';
    this.#stripsNamespaces = props.stripClusterNamespaces ?? false;
  }

  /** All the charts, dependencies first. */
  get charts(): Chart[] {
    return chartsInOrder(this);
  }

  /** Writes the manifests into `outdir`. Nothing is written unless every object renders. */
  synth(): void {
    const inFolders = this.yamlOutputType === YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE;
    const { charts, numbered } = withCheckedTree(this, ({ linksCharts }) => ({
      // In this mode cdk8s ignores a chart's own toJson.
      charts: this.#render((chart) => (inFolders ? renderObjects(chart) : chart.toJson())),
      numbered: linksCharts,
    }));
    const files = layOut(charts, this.yamlOutputType, numbered).map(({ stem, objects }): WrittenFile => {
      return { name: stem + this.outputFileExtension, text: textOf(objects), objects };
    });
    if (this.#recordsMetadata) files.push(constructMetadata(charts));

    const chartFolders = inFolders ? chartStems(charts, numbered) : [];
    for (const folder of new Set([...files.map(({ name }) => dirname(name)), ...chartFolders, '.'])) {
      makeFolder(join(this.outdir, folder));
    }
    for (const { name, text } of files) writeFileSync(join(this.outdir, name), text);
    if (runFolder) {
      const folders = { stagedIn: resolve(this.outdir), outdir: this.#destination };
      recordEvent({ type: 'synthesis', app: this.#id, ...folders, ...describeFiles(files) });
    }
  }

  /** All the manifests as one YAML stream. */
  synthYaml(): string {
    const charts = withCheckedTree(this, () => this.#render((chart) => chart.toJson()));
    return textOf(charts.flatMap(({ objects }) => objects));
  }

  #render(manifestsOf: typeof renderObjects): RenderedChart[] {
    const charts = this.charts.map((chart) => withConstructs(chart, manifestsOf(chart)));
    const objects = charts.flatMap((chart) => chart.objects);
    if (this.#stripsNamespaces) stripClusterNamespaces(objects);
    warnOfDuplicates(objects);
    return charts;
  }
}

function textOf(objects: readonly Rendered[]): string {
  const text = writeStream(objects.map(({ manifest }) => manifest));
  warnOfMisreadStrings(objects, text);
  return text;
}

function constructMetadata(charts: readonly RenderedChart[]): WrittenFile {
  const objects = charts
    .flatMap((chart) => chart.objects.map(({ construct }) => construct))
    .filter(isApiObject);
  const resources = Object.fromEntries(objects.map(({ name, node }) => [name, { path: node.path }]));
  return {
    name: CONSTRUCT_METADATA_FILE,
    text: JSON.stringify({ version: '1.0.0', resources }),
    objects: [],
  };
}
