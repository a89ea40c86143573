import { throwIfErrors } from '../objects/errors.js';
import { type Merged, renderEach } from './merge.js';
import { SOURCE_KINDS } from './registry.js';
import { ciphertextIn } from './sops.js';
import type { RenderContext, Source } from './types.js';
import { unseenProblem } from './unseen.js';

/** Has each kind render its sources. What Flux or Argo CD would add to the objects is not among them. */
export async function renderSources(sources: readonly Source[], context: RenderContext): Promise<Merged> {
  const problems = sources.flatMap((source) => source.problems ?? []);
  throwIfErrors(problems);
  // Manifests come first in the result, although they are the last kind to be recognised.
  const groups = SOURCE_KINDS.toReversed()
    .map((kind) => ({ kind, ofKind: sources.filter((source) => source.kind === kind) }))
    .filter(({ ofKind }) => ofKind.length > 0);
  const rendered = await renderEach(groups, ({ kind, ofKind }) =>
    kind.render(ofKind, { ...context, siblings: sources }),
  );
  if ((context.purpose ?? 'inspect') !== 'inspect') refuseIncomplete(rendered);
  return { ...rendered, warnings: [...problems, ...rendered.warnings] };
}

/** Applying only a part of an app would prune the rest. */
function refuseIncomplete({ unseen, resources }: Merged): void {
  const missing = unseen.map((each) => unseenProblem(each, 'error'));
  throwIfErrors([...missing, ...resources.flatMap(({ source }) => ciphertextIn(source))]);
}
