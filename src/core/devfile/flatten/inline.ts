import { annotate } from '../content/sections.js';
import type { Devfile } from '../model/devfile.js';
import { at, type Source, setPlace } from '../places.js';
import { quote, type Report } from '../report.js';
import type { Reader } from './reader.js';
import { resolveUri } from './uris.js';
import type { Substitution } from './variables.js';

const ORIGINAL_URI = 'api.devfile.io/k8sLikeComponent-originalURI';
const BAD_ESCAPE_OR_CONTROL = /%(?![\da-f]{2})|\p{Cc}/iu;

/** Moves the text of each kubernetes or openshift `uri` into `inlined`. */
export async function inlineManifests(
  devfile: Devfile,
  { reader, report, substitution }: { reader: Reader; report: Report; substitution?: Substitution },
): Promise<void> {
  for (const component of devfile.components ?? []) {
    const manifests = component.kubernetes ?? component.openshift;
    const uri = manifests?.uri;
    if (!manifests || uri === undefined) continue;
    const title = `component ${quote(component.name)}`;
    if (BAD_ESCAPE_OR_CONTROL.test(uri)) {
      const message = `The uri ${quote(uri)} of the ${title} is not a valid URL or path.`;
      const next = 'Follow each % with two hex digits, and remove control characters.';
      report.error('invalid-uri', { message, at: at(manifests, 'uri'), next });
      continue;
    }
    const file = await report.following(
      () => at(manifests, 'uri'),
      async () => reader.read(resolveUri(manifests)),
    );
    if (!file) continue;
    if (file.text === '') {
      const message = `${file.name}, which the ${title} names, is empty.`;
      report.error('empty-manifests', {
        message,
        at: at(manifests, 'uri'),
        next: 'Put its manifests there.',
      });
      continue;
    }
    delete manifests.uri;
    manifests.inlined = file.text.replaceAll('\r\n', '\n');
    const source: Source = {
      location: file.location,
      locate: () => ({ file: file.name, line: 1, column: 1 }),
    };
    setPlace(manifests, 'inlined', { source, path: [] });
    annotate(component, ORIGINAL_URI, uri);
    substitution?.applyToField(manifests, 'inlined', title);
  }
}
