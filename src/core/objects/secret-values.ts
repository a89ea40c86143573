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
  #longestFirst?: string[];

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
    this.#longestFirst ??= [...new Set([...this.#values].flatMap(spellingsOf))].sort(
      (a, b) => b.length - a.length,
    );
    const spellings = this.#longestFirst;
    const withoutStarts = text.replace(CUT_SHORT, (quoted, start: string) =>
      spellings.some((spelling) => start.includes(spelling.slice(0, MIN_LENGTH))) ? `"${MASK}…` : quoted,
    );
    return spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASK), withoutStarts);
  }

  #learnValues(values: readonly unknown[], isBase64: boolean): void {
    this.#longestFirst = undefined;
    for (const written of values.filter((value) => typeof value !== 'object').map(String)) {
      const plain = isBase64 ? Buffer.from(written, 'base64').toString() : written;
      const encoded = isBase64 ? written : Buffer.from(written).toString('base64');
      for (const form of [plain, plain.trim(), encoded]) {
        if (form.trim().length >= MIN_LENGTH) this.#values.add(form);
      }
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
