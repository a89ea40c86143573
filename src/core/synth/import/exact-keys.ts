/** Keys that the generator leaves as they are. It appends `_` to the three names that jsii forbids. */
const KEPT_AS_IS = /^(?!(?:build|equals|hash[cC]ode)$)[a-z]+([A-Z][a-z]+)*\d*$/;
const STAND_IN = /(readonly |obj\.|'|#)([a-z]+Verbatim\d+)\b'?/g;

/**
 * The generator turns every key into camel case, which merges `a_b` with `aB` and mangles `@type`. Such a key goes
 * through the generator under a stand-in name, and is put back, quoted, in the code that comes out.
 */
export class ExactKeys {
  readonly #keys = new Map<string, string>();

  standInFor(key: string): string {
    if (KEPT_AS_IS.test(key)) return key;
    const stem = key.toLowerCase().replace(/[^a-z]/g, '') || 'key';
    const standIn = `${stem}Verbatim${this.#keys.size + 1}`;
    this.#keys.set(standIn, key);
    return standIn;
  }

  restoreIn(code: string): string {
    return code.replace(STAND_IN, (match, before: string, standIn: string) => {
      const key = this.#keys.get(standIn);
      if (key === undefined) return match;
      const quoted = JSON.stringify(key).replaceAll('*/', '*\\/');
      if (before === 'obj.') return `obj[${quoted}]`;
      return before === "'" ? quoted : before + quoted;
    });
  }
}
