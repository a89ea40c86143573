import { append } from '../objects/data.js';
import { collectProblems } from '../objects/errors.js';
import { isFolder } from '../objects/folders.js';
import { sourcesInScannedFile } from './documents.js';
import { findInFolder } from './find.js';
import { renderSources } from './render-sources.js';
import type { Entry, Environment, IgnoredSource, RenderContext, Source } from './types.js';

/** Renders what the scans left out because Git ignores it. Each source is rendered alone, and none can fail. */
export async function renderIgnored({ ignored = [], context }: Environment): Promise<IgnoredSource[]> {
  const inspecting: RenderContext = { ...context, purpose: 'inspect', offline: true, target: undefined };
  const results: IgnoredSource[] = [];
  for (const source of await sourcesAt(ignored, inspecting)) {
    const rendered = await collectProblems([], () => renderSources([source], inspecting));
    results.push({ name: source.name, text: source.text, objects: rendered?.objects });
  }
  return results;
}

async function sourcesAt(entries: readonly Entry[], context: RenderContext): Promise<Source[]> {
  const sources: Source[] = [];
  for (const entry of entries) {
    append(
      sources,
      await (isFolder(entry.path) ? sourcesInFolder(entry, context) : sourcesInScannedFile(entry)),
    );
  }
  return sources;
}

async function sourcesInFolder(folder: Entry, context: RenderContext): Promise<Source[]> {
  const found = await collectProblems([], () => findInFolder(folder, context));
  if (!found) return [];
  // Git also lists a folder that no pattern matches, if it ignores each file in it.
  const inner = found.passedOver.filter(({ reason }) => reason === 'ignored');
  return [...found.roots, ...found.loose, ...(await sourcesAt(inner, context))];
}
