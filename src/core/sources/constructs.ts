import { groupBy, memoised } from '../objects/collections.js';
import { objectsIn } from '../objects/manifests.js';
import type { SourcedObject } from '../objects/object.js';
import type { AppDocument } from '../synth/output/file.js';
import { readApp } from '../synth/run/config.js';
import { runApp } from '../synth/run/run.js';
import type { FoundFile } from './files.js';
import type { Contribution, SourceOptions } from './types.js';

export async function loadConstructApp(entry: FoundFile, { cwd }: SourceOptions): Promise<Contribution> {
  const { files, warnings, inputs } = await runApp(await readApp(entry), { cwd, recordMetadata: true });
  return { objects: objectsOf(files.flatMap((file) => file.documents)), warnings, inputs };
}

function objectsOf(documents: readonly AppDocument[]): SourcedObject[] {
  const checked = objectsIn(documents.map(({ value, origin }) => ({ value, origin, locate: () => origin })));
  const objects = checked.map(({ object, origin }) => ({ object, origin }));
  // A `List` gives several objects, which all have its origin.
  const byOrigin = groupBy(objects, ({ origin }) => origin);
  const objectsOfGroup = memoised((group: AppDocument[]) =>
    group.flatMap(({ origin }) => byOrigin.get(origin) ?? []),
  );
  for (const { origin, after } of documents.filter((document) => document.after.length > 0)) {
    for (const object of byOrigin.get(origin) ?? [])
      Object.assign(object, { after: after.map(objectsOfGroup) });
  }
  return objects;
}
