import type { KubeObject } from '../objects/object.js';
import type { Unforeseen } from '../plan/release.js';

/** What a component or step will probably apply, judged without the inputs that it waits for. */
export interface Guess {
  readonly component?: string;
  /** Each as `Kind/name`. Absent if not even that is known. */
  readonly names?: readonly string[];
}

export function guessFrom(objects: readonly KubeObject[]): Guess {
  const isNamed = objects.every(({ kind, metadata }) => kind && metadata.name);
  return {
    component: objects[0] && componentOf(objects[0]),
    names: isNamed ? objects.map(shortName) : undefined,
  };
}

export function unforeseenOf(guesses: readonly Guess[]): Unforeseen {
  const names = new Set(guesses.flatMap((guess) => guess.names ?? []));
  const components = new Set(guesses.flatMap((guess) => guess.component ?? []));
  const unnamed = guesses.filter((guess) => !guess.names);
  const hasUnnamedStep = unnamed.some(({ component }) => component === undefined);
  return {
    mayCreate(id) {
      const withoutNamespace = id.slice(id.indexOf('/') + 1);
      return unnamed.length > 0 || names.has(withoutNamespace);
    },
    mayKeep(live) {
      const component = componentOf(live);
      if (component !== undefined) return components.has(component);
      const isFromStep = live.metadata.labels?.['app.oam.dev/name'] !== undefined;
      return names.has(shortName(live)) || (hasUnnamedStep && isFromStep);
    },
  };
}

function componentOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.['app.oam.dev/component'];
}

function shortName({ kind, metadata }: KubeObject): string {
  return `${kind}/${metadata.name}`;
}
