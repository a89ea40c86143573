import { lastAtMost } from '../../objects/collections.js';
import { UserError } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import type { CompileOptions } from '../types.js';

export interface Source extends Pick<CompileOptions, 'file' | 'offset'> {
  text: string;
}

/** A place in CUE text. Lines are counted only when someone asks. */
export interface Position {
  source: Source;
  index: number;
}

const lineStartsBySource = new WeakMap<Source, number[]>();

function lineStarts(source: Source): number[] {
  let starts = lineStartsBySource.get(source);
  if (!starts) {
    starts = [0, ...Array.from(source.text.matchAll(/\n/g), (match) => match.index + 1)];
    lineStartsBySource.set(source, starts);
  }
  return starts;
}

export function originOf(position: Position | undefined): Origin | undefined {
  if (!position) return undefined;
  const { source, index } = position;
  const starts = lineStarts(source);
  const line = lastAtMost(starts, index);
  return {
    file: source.file,
    line: line + (source.offset?.line ?? 1),
    column: index - (starts[line] ?? 0) + 1 + (source.offset?.indent ?? 0),
  };
}

export function syntaxError(message: string, position: Position, next?: string): UserError {
  return new UserError(message, { code: 'cue/syntax', at: originOf(position), next });
}
