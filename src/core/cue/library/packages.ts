import type { Package } from './builtin.js';
import { base64, digest, hex } from './bytes.js';
import { json } from './json.js';
import { list } from './list.js';
import { math } from './math.js';
import { path } from './path.js';
import { regexp } from './regexp.js';
import { strconv } from './strconv.js';
import { strings } from './strings.js';
import { struct } from './struct.js';
import { yaml } from './yaml.js';

/** The part of CUE's standard library that is supported. docs/cue.md lists it; a test keeps the two in step. */
export const PACKAGES: ReadonlyMap<string, Package> = new Map([
  ['crypto/md5', { Sum: digest('md5') }],
  ['crypto/sha1', { Sum: digest('sha1') }],
  ['crypto/sha256', { Sum256: digest('sha256') }],
  ['crypto/sha512', { Sum512: digest('sha512') }],
  ['encoding/base64', base64],
  ['encoding/hex', hex],
  ['encoding/json', json],
  ['encoding/yaml', yaml],
  ['list', list],
  ['math', math],
  ['path', path],
  ['regexp', regexp],
  ['strconv', strconv],
  ['strings', strings],
  ['struct', struct],
]);
