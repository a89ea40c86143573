import { type Problem, UserError } from '../objects/errors.js';
import { describeOrigin, type Origin } from '../objects/origin.js';
import { didYouMean } from '../objects/suggest.js';

const LONGEST_QUOTE = 100;
/** A suggestion compares every candidate, which is slow, so only the first errors of a file get one. */
const PROBLEMS_WITH_SUGGESTIONS = 200;

export type Finding = Pick<Problem, 'message' | 'at' | 'next'>;

/** Collects the problems of one devfile, so that all are reported at once. */
export class Report {
  readonly problems: Problem[] = [];

  error(code: string, finding: Finding): void {
    this.problems.push({ severity: 'error', code: `devfile/${code}`, ...finding });
  }

  warn(code: string, finding: Finding): void {
    this.problems.push({ severity: 'warning', code: `devfile/${code}`, ...finding });
  }

  suggest(word: string, candidates: () => Iterable<string>): string | undefined {
    return this.problems.length < PROBLEMS_WITH_SUGGESTIONS ? didYouMean(word, candidates()) : undefined;
  }

  addAll(problems: readonly Problem[]): void {
    for (const problem of problems) this.problems.push(problem);
  }

  get hasErrors(): boolean {
    return this.problems.some((problem) => problem.severity === 'error');
  }

  /** The problems, sorted by file and line. */
  inReadingOrder(): Problem[] {
    const files = [...new Set(this.problems.map(({ at }) => at?.file))];
    const rank = new Map(files.map((file, index) => [file, index]));
    const fileOf = ({ at }: Problem): number => rank.get(at?.file) ?? 0;
    const lineOf = ({ at }: Problem): number => at?.line ?? 0;
    const columnOf = ({ at }: Problem): number => at?.column ?? 0;
    return this.problems.toSorted(
      (a, b) => fileOf(a) - fileOf(b) || lineOf(a) - lineOf(b) || columnOf(a) - columnOf(b),
    );
  }

  /** Runs work that reads another file. An error that has no line is reported at the reference to that file. */
  async following<T>(reference: () => Origin | undefined, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.addAll(
        error.problems.map((problem) => (problem.at?.line ? problem : { ...problem, at: reference() })),
      );
      return undefined;
    }
  }
}

export function shorten(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

export function quote(text: string): string {
  return JSON.stringify(shorten(text));
}

/** `a, b or c`. */
export function joinWords(words: readonly string[], conjunction: 'and' | 'or'): string {
  if (words.length < 2) return words.join('');
  return `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

/** ` (devfile.yaml:4:11)`, for a message that names a second place. */
export function aside(origin: Origin | undefined): string {
  return origin ? ` (${describeOrigin(origin)})` : '';
}
