/** The volumes of a pod. */
import type { Field } from '../field.js';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format, quantityOf, RELATIVE_PATH } from '../formats.js';
import { atMostOne, exactlyOne, hasFormat, inRange, type Rules, required, unique } from './assertions.js';
import { checkFieldRef, METADATA_FIELDS } from './containers.js';
import { checkLabelsAndAnnotations } from './metadata.js';

const FILE_PATH: Format = {
  description: RELATIVE_PATH.description,
  test: (text) => RELATIVE_PATH.test(text) && !text.startsWith('..'),
};

function checkMode(mode: Field): void {
  const { number } = mode;
  if (number === undefined || (number >= 0 && number <= 0o777)) return;
  const next = /^[0-7]{3}$/.test(String(number)) ? `For the octal mode, write 0${number}.` : undefined;
  mode.report('values/range', `must be from 0 to 0777 (511 in decimal), but is ${number}`, next);
}

function checkDefaultMode(source: Field): void {
  checkMode(source.get('defaultMode'));
}

function checkFile(file: Field): void {
  hasFormat(file.get('path'), FILE_PATH);
  checkMode(file.get('mode'));
}

export const VOLUME_RULES: Rules = {
  'core.v1.Volume'(volume) {
    hasFormat(volume.get('name'), DNS_LABEL);
    const sources = volume.entries.filter(({ value }) => typeof value === 'object').map(({ name }) => name);
    // The server drops an image source unless a feature gate is on.
    atMostOne(
      volume,
      sources.filter((name) => name !== 'image'),
    );
  },

  'core.v1.ConfigMapVolumeSource': checkDefaultMode,
  'core.v1.SecretVolumeSource': checkDefaultMode,
  'core.v1.DownwardAPIVolumeSource': checkDefaultMode,
  'core.v1.KeyToPath': checkFile,

  'core.v1.DownwardAPIVolumeFile'(file) {
    checkFile(file);
    exactlyOne(file, ['fieldRef', 'resourceFieldRef']);
    checkFieldRef(file.get('fieldRef'), [...METADATA_FIELDS, 'metadata.labels', 'metadata.annotations']);
    const resource = file.get('resourceFieldRef');
    if (resource.isSet) required(resource.get('containerName'), 'in a volume');
  },

  'core.v1.ProjectedVolumeSource'(volume) {
    checkDefaultMode(volume);
    const sources = volume.get('sources').items;
    for (const source of sources)
      atMostOne(source, ['configMap', 'secret', 'downwardAPI', 'serviceAccountToken']);
    unique(sources.flatMap(({ entries }) => entries.flatMap((source) => source.get('items').each('path'))));
  },

  'core.v1.ServiceAccountTokenProjection'(token) {
    hasFormat(token.get('path'), FILE_PATH);
    inRange(token.get('expirationSeconds'), 600, 2 ** 32);
  },

  'core.v1.EmptyDirVolumeSource'(source) {
    const limit = source.get('sizeLimit');
    if ((quantityOf(limit.value) ?? 0n) < 0n) limit.report('values/range', 'cannot be negative');
  },

  'core.v1.HostPathVolumeSource'(source) {
    const path = source.get('path');
    if (path.text.split('/').includes('..')) path.report('values/invalid', 'cannot contain ".."');
  },

  'core.v1.CSIVolumeSource'(source) {
    hasFormat(source.get('driver'), {
      ...DNS_SUBDOMAIN,
      test: (text) => DNS_SUBDOMAIN.test(text.toLowerCase()),
    });
    const secret = source.get('nodePublishSecretRef');
    if (secret.isSet) required(secret.get('name'));
  },

  'core.v1.NFSVolumeSource'(source) {
    hasFormat(source.get('path'), { description: 'an absolute path', test: (text) => text.startsWith('/') });
  },

  'core.v1.PersistentVolumeClaimTemplate': (template) => checkLabelsAndAnnotations(template.get('metadata')),
};
