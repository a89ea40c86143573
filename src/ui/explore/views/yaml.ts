import { isSecret } from '../../../core/objects/secrets.js';
import { writeYaml } from '../../../core/objects/yaml/write.js';
import { faint, type Line, wrap } from '../line.js';
import type { Catalog } from '../model/catalog.js';
import { titleOf } from './labels.js';
import { textView, type View } from './view.js';

const KEY = /^[ -]*[\w./-]+:(?= |$)/;
const CONTINUED = faint('↪ ');

/** The graph holds no Secret's values, so there is nothing here to mask. */
export function yamlView({ graph }: Catalog, id: string, width: number): View {
  const object = graph.node(id)?.object;
  if (!object) return { ...textView(titleOf(id), []), empty: 'It no longer exists.' };
  const shown = { ...object, metadata: { ...object.metadata, managedFields: undefined } };
  const lines = writeYaml(shown)
    .trimEnd()
    .split('\n')
    .flatMap((line) => wrap(line, width - CONTINUED.text.length).map(coloured));
  return { ...textView(titleOf(id), lines), note: isSecret(object) ? 'values are masked' : undefined };
}

function coloured(text: string, part: number): Line {
  if (part > 0) return [CONTINUED, { text }];
  const [key = ''] = KEY.exec(text) ?? [];
  return [{ text: key, tone: 'name' }, { text: text.slice(key.length) }];
}
