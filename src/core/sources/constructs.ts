import { objectsIn } from '../objects/manifests.js';
import type { SourcedObject } from '../objects/object.js';
import type { AppDocument } from '../synth/run/collect.js';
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
  // A `List` gives several objects, which all have its origin.
  const byOrigin = new Map(
    documents.map((document) => [document.origin, { document, objects: [] as SourcedObject[] }]),
  );
  const groups = new Map(
    documents.flatMap(({ after }) => after).map((group) => [group, [] as SourcedObject[]]),
  );

  const objects = checked.map(({ object, origin }) => {
    const made = byOrigin.get(origin);
    const after = made?.document.after.map((group) => groups.get(group) ?? []);
    const sourced: SourcedObject = after?.length ? { object, origin, after } : { object, origin };
    made?.objects.push(sourced);
    return sourced;
  });
  for (const [group, members] of groups) {
    for (const member of group.flatMap(({ origin }) => byOrigin.get(origin)?.objects ?? []))
      members.push(member);
  }
  return objects;
}
