import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../objects/package.js';
import { readRules } from './read.js';
import type { RulesFile } from './rules.js';

const FOLDER = packagePath('templates', 'references');

/** The build runs this module and bundles the result in its place, so that no command parses the YAML. */
export const BUILT_IN_RULES: readonly RulesFile[] = readdirSync(FOLDER)
  .sort()
  .flatMap((name) => readRules(readFileSync(join(FOLDER, name), 'utf8'), name));
