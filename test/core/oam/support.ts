import { UserError } from '../../../src/core/objects/errors.js';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { render } from '../../../src/core/sources/render.js';
import type { SourceOptions } from '../../../src/core/sources/types.js';
import { tempFolder } from '../../support/files.js';

type Options = Partial<SourceOptions> & { extraFiles?: Record<string, string | Buffer> };

export const web = (extra = {}) => ({
  name: 'web',
  type: 'webservice',
  properties: { image: 'nginx' },
  ...extra,
});

export function application(spec: object, metadata = {}) {
  const head = { apiVersion: 'core.oam.dev/v1beta1', kind: 'Application' };
  return writeYaml({ ...head, metadata: { name: 'shop', ...metadata }, spec });
}

/** A `.cue` definition file, as an entry of `extraFiles`. */
export function definition(type: string, name: string, template: string, attributes = '') {
  const header = `"${name}": {\n\ttype: "${type}"\n\tattributes: {${attributes}}\n}`;
  return { [`defs/${name}.cue`]: `${header}\ntemplate: {\n${template}\n}\n` };
}

/** Loads `text` as app.yaml, with the definitions that `extraFiles` has under defs/. */
export async function load(text: string | Buffer, { extraFiles = {}, ...options }: Options = {}) {
  const cwd = tempFolder({ 'app.yaml': text, ...extraFiles });
  const definitions = Object.keys(extraFiles).some((name) => name.startsWith('defs/')) ? ['defs'] : [];
  const sources = await render({ cwd, files: ['app.yaml'], definitions, ...options });
  const plain = JSON.parse(JSON.stringify(sources.objects.map(({ object }) => object)));
  return { ...sources, cwd, plain, app: sources.oamApps[0] };
}

/** The problems of a load that must fail. */
export async function refusal(text: string, options?: Options) {
  const error = await load(text, options).then(
    () => new Error('The app was accepted.'),
    (thrown) => thrown,
  );
  if (error instanceof UserError) return error.problems;
  throw error;
}
