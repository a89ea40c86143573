import type { CueValue } from '../../cue/types.js';

/** The value of the comment `// +name=value` above a field. */
export function tagOf(value: CueValue | undefined, name: string): string | undefined {
  const prefix = `+${name}=`;
  const line = value?.comments.findLast((text) => text.startsWith(prefix));
  return line?.slice(prefix.length).trim();
}
