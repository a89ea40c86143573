import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Problem } from '../../objects/errors.js';
import { decodeText, unreadable } from '../../objects/text.js';
import type { Field } from './field.js';
import type { Application, Component } from './model.js';

const ENTRY = /^([^:\s]+):\s*([A-Za-z\d+/]*={0,2})$/;

/** The variables that an Appfile's `config: NAME` stands for, from the file that `vela config set` wrote. */
export function readLocalConfig(field: Field, problems: Problem[]): Component['config'] {
  const name = field.text();
  if (name === undefined) return undefined;
  if (name !== basename(name)) {
    field.reject('is a path', 'Give the name of a config that `vela config set` made.');
    return undefined;
  }
  const home = process.env.VELA_HOME ?? join(homedir(), '.vela');
  const environment = readIfPresent(join(home, 'curenv'))?.trim() || 'default';
  const file = join(home, 'envs', environment, 'configs', name);
  const text = readIfPresent(file);
  if (text !== undefined) return parseConfig(text, file, problems);
  problems.push({
    severity: 'warning',
    code: 'oam/unused-config',
    message: `The config "${name}" sets no variables, because there is no file ${file}.`,
    at: field.locate(),
    next: 'Set the values under env, or mount them with the storage trait.',
  });
  return undefined;
}

/** An Application has no field for a local config, so a controller never sees it. */
export function configsLeftBehind({ components }: Application): Problem[] {
  return components
    .filter(({ config }) => config)
    .map(({ locate }) => ({
      severity: 'warning',
      code: 'oam/unused-config',
      message: 'The variables of this config are not part of the Application.',
      at: locate(['config']),
      next: 'Set them under env.',
    }));
}

function readIfPresent(file: string): string | undefined {
  try {
    return existsSync(file) ? decodeText(readFileSync(file), file) : undefined;
  } catch (error) {
    throw unreadable(file, error);
  }
}

function parseConfig(text: string, file: string, problems: Problem[]): Component['config'] {
  return text.split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const [, name, encoded = ''] = ENTRY.exec(line.trim()) ?? [];
    if (name) return [{ name, value: Buffer.from(encoded, 'base64').toString() }];
    problems.push({
      severity: 'error',
      code: 'oam/invalid-config',
      message: 'This line is not a name and a value in base64.',
      at: { file, line: index + 1 },
      next: 'Write it as `NAME: dmFsdWU=`.',
    });
    return [];
  });
}
