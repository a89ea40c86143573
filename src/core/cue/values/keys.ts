/**
 * The key under which a struct stores a field. `_x` and `"_x"` are different fields, so the keys of hidden fields and
 * definitions get a prefix. A regular field's key is its plain name.
 */
export type Key = string;

const SPECIAL = '\0';
/** For the regular name that happens to begin like a special key. */
const ESCAPED = `${SPECIAL}"`;

export function keyOfName(name: string): Key {
  return name.startsWith(SPECIAL) ? ESCAPED + name : name;
}

export function keyOfIdentifier(identifier: string): Key {
  return identifier.startsWith('_') || identifier.startsWith('#') ? SPECIAL + identifier : identifier;
}

export function isRegular(key: Key): boolean {
  return key[0] !== SPECIAL || key.startsWith(ESCAPED);
}

export function isDefinition(key: Key): boolean {
  return key[0] === SPECIAL && (key.startsWith('#', 1) || key.startsWith('_#', 1));
}

export function nameOf(key: Key): string {
  if (key[0] !== SPECIAL) return key;
  return key.slice(key.startsWith(ESCAPED) ? ESCAPED.length : SPECIAL.length);
}
