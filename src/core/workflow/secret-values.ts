import { isMap } from '../objects/data.js';
import { MASK } from '../objects/secrets.js';

/** Masking anything shorter would spoil ordinary words. Base64 is never shorter. */
const MIN_LENGTH = 4;

/** A long value that a message has cut short, and that can no longer be recognised. */
const CUT_SHORT = /"[^"]*…/g;

/** The values of the Secrets that a workflow has read. Expressions and inputs would quote them in errors. */
export class SecretValues {
  readonly #values: Set<string>;

  constructor(values: readonly string[] = []) {
    this.#values = new Set(values);
  }

  /** Takes note of every Secret within `data`. */
  learnFrom(data: unknown): void {
    if (typeof data !== 'object' || data === null) return;
    if (!isMap(data) || data.kind !== 'Secret' || !isMap(data.data)) {
      for (const item of Object.values(data)) this.learnFrom(item);
      return;
    }
    for (const encoded of Object.values(data.data).filter((value) => typeof value === 'string')) {
      const forms = [encoded, Buffer.from(encoded, 'base64').toString()];
      for (const form of forms) if (form.length >= MIN_LENGTH) this.#values.add(form);
    }
  }

  foundIn(data: unknown): string[] {
    const text = JSON.stringify(data);
    return [...this.#values].filter((value) => text.includes(escaped(value)));
  }

  masked(message: string): string {
    if (this.#values.size === 0) return message;
    const longestFirst = [...this.#values].sort((a, b) => b.length - a.length);
    return longestFirst
      .flatMap((value) => [escaped(value), value])
      .reduce((text, form) => text.replaceAll(form, MASK), message)
      .replace(CUT_SHORT, `"${MASK}…`);
  }
}

/** As it appears between double quotes. */
function escaped(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}
