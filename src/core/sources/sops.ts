import { extname } from 'node:path';
import { isMap } from '../objects/data.js';
import { type Problem, UserError } from '../objects/errors.js';
import { type KubeObject, originOf, type SourcedObject } from '../objects/object.js';
import { hasPlaceholder, placeholderFields, placeholderFor } from './placeholders.js';
import type { Rendered, SourceOptions } from './types.js';

const CIPHERTEXT_START = 'ENC[AES256_GCM,';
const CIPHERTEXT = /ENC\[AES256_GCM,[^\]\s]*\]/g;
const SOPS_METADATA = /^sops:|"sops"\s*:|^sops_mac=/m;
const DOTENV_METADATA = /^sops_\w+=.*$/gm;
/** An operator in the cluster decrypts this kind, so it is applied as it is. */
const OPERATOR_KIND = /^kind: *["']?SopsSecret|"kind": *"SopsSecret"/m;

export function isEncrypted(text: string): boolean {
  return text.includes(CIPHERTEXT_START) && SOPS_METADATA.test(text) && !OPERATOR_KIND.test(text);
}

/** The text of an encrypted file: decrypted if it is to be applied or printed, and else with placeholders. */
export async function openEncrypted(
  text: string,
  file: string,
  { purpose = 'inspect' }: Pick<SourceOptions, 'purpose'>,
): Promise<string> {
  if (purpose === 'inspect')
    return text.replace(DOTENV_METADATA, '').replace(CIPHERTEXT, (each) => placeholderFor(each));
  const [{ requireProgram }, { runOnCopy }] = await Promise.all([
    import('./tools/programs.js'),
    import('./tools/stage.js'),
  ]);
  const format = formatOf(text, file);
  const { succeeded, stdout, stderr } = await runOnCopy({
    program: requireProgram('sops'),
    files: new Map([['encrypted', text]]),
    args: (folder) => [
      '--decrypt',
      `--input-type=${format}`,
      `--output-type=${format}`,
      `${folder}/encrypted`,
    ],
    isCached: false,
  });
  if (succeeded) return stdout;
  throw new UserError(`sops cannot decrypt this file: ${stderr.split('\n')[0]}`, {
    code: 'sops/undecryptable',
    at: { file },
    next: `Give sops its key, so that \`sops --decrypt ${file}\` works. \`keelson check\` needs no key.`,
  });
}

/** SOPS stores any file that it does not know by its extension as one JSON string. */
function formatOf(text: string, file: string): string {
  if (/^sops_mac=/m.test(text)) return 'dotenv';
  if (!text.trimStart().startsWith('{')) return 'yaml';
  return ['.json', ''].includes(extname(file)) ? 'json' : 'binary';
}

/** Takes SOPS's own metadata off objects that hold placeholders, and marks the fields that do. */
export function withUnknownFields(objects: readonly SourcedObject[]): Rendered {
  const isReadable = ({ object }: SourcedObject): boolean => !hasPlaceholder(object.kind);
  const unseen = objects
    .filter((sourced) => !isReadable(sourced))
    .map(({ origin }) => ({
      message: 'An object was not read, since SOPS has encrypted even its kind and name.',
      at: origin,
      next: "Encrypt it with --encrypted-regex '^(data|stringData)$'.",
    }));
  return { objects: objects.filter(isReadable).map(marked), unseen };
}

function marked(sourced: SourcedObject): SourcedObject {
  const { sops, ...rest } = sourced.object;
  const object = placeholderFields(sops).length > 0 ? (rest as KubeObject) : sourced.object;
  const unknownFields = placeholderFields(object);
  return object === sourced.object && unknownFields.length === 0
    ? sourced
    : { ...sourced, object, unknownFields };
}

/** Ciphertext that no decryption reached, as when a template holds it or the `sops` key was removed. */
export function ciphertextIn(sourced: SourcedObject): Problem[] {
  if (sourced.object.kind !== 'Secret') return [];
  return ['data', 'stringData'].flatMap((field): Problem[] => {
    const values = sourced.object[field];
    const entries = isMap(values) ? Object.entries(values) : [];
    const [key] =
      entries.find(([, value]) => typeof value === 'string' && value.startsWith(CIPHERTEXT_START)) ?? [];
    if (key === undefined) return [];
    return [
      {
        severity: 'error',
        code: 'sops/ciphertext',
        message: `The value of "${key}" is still encrypted, so this Secret cannot be used.`,
        at: originOf(sourced, [field, key]),
        next: 'Keep the Secret in a file of its own, as sops wrote it.',
      },
    ];
  });
}
