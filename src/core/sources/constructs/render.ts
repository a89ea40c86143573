import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, memoised } from '../../objects/collections.js';
import { objectsIn } from '../../objects/manifests.js';
import type { SourcedObject } from '../../objects/object.js';
import { CONFIG_FILE } from '../../synth/conventions.js';
import type { AppDocument } from '../../synth/output/file.js';
import { type ConstructApp, readApp } from '../../synth/run/config.js';
import { runApp } from '../../synth/run/run.js';
import { startFor } from '../../synth/run/start.js';
import type { RenderContext, Rendered, Source } from '../types.js';

export async function renderConstructApp(source: Source, context: RenderContext): Promise<Rendered> {
  const { cwd, constructFiles } = context;
  const app = await appOf(source, context);
  const run = await runApp(app, { cwd, recordMetadata: !constructFiles, validate: constructFiles?.validate });
  const objects = constructFiles ? [] : objectsOf(run.files.flatMap((file) => file.documents));
  return { objects, constructRuns: [{ app, run }], warnings: run.warnings, inputs: run.inputs };
}

/** The source is an entry file, a `cdk8s.yaml`, or the folder in which to look for one. */
async function appOf({ name, path = '' }: Source, { constructFiles }: RenderContext): Promise<ConstructApp> {
  const command = constructFiles?.command;
  const config = { name: join(name, CONFIG_FILE), path: join(path, CONFIG_FILE) };
  if (existsSync(config.path)) return readApp(config, command);
  if (command === undefined) return readApp({ name, path });
  return { name: '--app', folder: path, start: startFor(command, path) };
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
