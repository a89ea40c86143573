import { isMap } from './data.js';
import { stringifyJson } from './json.js';
import { holdsValues, MASK } from './secrets.js';

/** Masking anything shorter would spoil ordinary words. Base64 is never shorter. */
const MIN_LENGTH = 4;
/** The short lines of a file, such as `data:`, are its syntax rather than its secrets. */
const MIN_LINE_LENGTH = 8;

/** Quoted text that a message has cut short, perhaps in the middle of a value. */
const CUT_SHORT = /"((?:[^"\\…]|\\.){4,200})\\?…/g;

/** Hides the values of known Secrets in free text, such as a log line or an error message. */
export class SecretValues {
  readonly #values: Set<string>;
  #spellings?: Spellings;

  /** `values` are those that an earlier `foundIn` returned. */
  constructor(values: readonly string[] = []) {
    this.#values = new Set(values);
  }

  /** The values of the Secrets anywhere in `data`, which is usually a list of objects. */
  static of(data: unknown): SecretValues {
    const secrets = new SecretValues();
    secrets.learnFrom(data);
    return secrets;
  }

  learnFrom(data: unknown): void {
    if (Array.isArray(data)) for (const item of data) this.learnFrom(item);
    if (!isMap(data) || data.kind === 'CustomResourceDefinition') return;
    for (const [field, value] of Object.entries(data)) {
      if (isMap(value) && holdsValues(data, field)) this.#learnValues(Object.values(value), field === 'data');
      else this.learnFrom(value);
    }
  }

  /** Only the values that have at least this many characters. */
  atLeast(length: number): SecretValues {
    return new SecretValues([...this.#values].filter((value) => value.length >= length));
  }

  /** The known values that occur in `data`. */
  foundIn(data: unknown): string[] {
    const text = stringifyJson(data);
    return [...this.#values].filter((value) => text.includes(escaped(value)));
  }

  /** Replaces each value, whether it is plain, in base64, or escaped for JSON or a URL. */
  mask(text: string): string {
    this.#spellings ??= new Spellings([...this.#values].flatMap(spellingsOf));
    const spellings = this.#spellings;
    const withoutStarts = text.replace(CUT_SHORT, (quoted, start: string) =>
      spellings.mayStartIn(start) ? `"${MASK}…` : quoted,
    );
    const longestFirst = spellings.foundIn(withoutStarts).sort((a, b) => b.length - a.length);
    return longestFirst.reduce((masked, spelling) => masked.replaceAll(spelling, MASK), withoutStarts);
  }

  #learnValues(values: readonly unknown[], isBase64: boolean): void {
    this.#spellings = undefined;
    for (const written of values.filter((value) => typeof value !== 'object').map(String)) {
      const plain = isBase64 ? Buffer.from(written, 'base64').toString() : written;
      const encoded = isBase64 ? written : Buffer.from(written).toString('base64');
      for (const form of [plain, plain.trim(), encoded]) {
        if (form.trim().length >= MIN_LENGTH) this.#values.add(form);
      }
    }
  }
}

/** Indexed by how they start, so that thousands of Secrets make a text no slower to search than one. */
class Spellings {
  readonly #all: ReadonlySet<string>;
  readonly #lengthsByStart = new Map<string, Set<number>>();

  constructor(spellings: readonly string[]) {
    this.#all = new Set(spellings);
    for (const spelling of this.#all) {
      const start = spelling.slice(0, MIN_LENGTH);
      const lengths = this.#lengthsByStart.get(start) ?? new Set();
      this.#lengthsByStart.set(start, lengths.add(spelling.length));
    }
  }

  foundIn(text: string): string[] {
    const found = new Set<string>();
    for (const { index, length } of this.#candidatesIn(text)) {
      const part = text.slice(index, index + length);
      if (this.#all.has(part)) found.add(part);
    }
    return [...found];
  }

  mayStartIn(text: string): boolean {
    return !this.#candidatesIn(text).next().done;
  }

  *#candidatesIn(text: string): Generator<{ index: number; length: number }> {
    if (this.#all.size === 0) return;
    for (let index = 0; index + MIN_LENGTH <= text.length; index++) {
      const lengths = this.#lengthsByStart.get(text.slice(index, index + MIN_LENGTH));
      if (lengths) for (const length of lengths) yield { index, length };
    }
  }
}

function spellingsOf(value: string): string[] {
  // A log is masked line by line, so a value of several lines never occurs whole in one.
  const lines = value.split('\n').map((line) => line.trim());
  const inUrl = encodeURIComponent(Buffer.from(value).toString());
  return [value, escaped(value), inUrl, ...lines.filter((line) => line.length >= MIN_LINE_LENGTH)];
}

/** The value as it appears between double quotes. */
function escaped(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}
