import type { Origin } from '../../objects/origin.js';
import { writeYamlStream } from '../../objects/yaml/write.js';

/** A document that an app wrote. It has not been checked to be an object. */
export interface AppDocument {
  value: unknown;
  origin: Origin;
  /** Sets of documents that it depends on. Those that depend on one set share its array. */
  after: AppDocument[][];
}

export interface AppFile {
  /** The absolute folder that the app chose, if it did not take the default. */
  outdir?: string;
  name: string;
  content: Buffer;
  documents: AppDocument[];
}

/** A file whose text is written from its documents when it is first read. `--json` never reads it. */
export function yamlFile({ outdir, name, documents }: Omit<AppFile, 'content'>): AppFile {
  let content: Buffer | undefined;
  return {
    outdir,
    name,
    documents,
    get content() {
      content ??= Buffer.from(writeYamlStream(documents.map(({ value }) => value)));
      return content;
    },
  };
}
