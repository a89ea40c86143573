/** Claims, PersistentVolumes and StorageClasses. */
import type { Field } from '../field.js';
import { DNS_SUBDOMAIN, QUALIFIED_NAME, quantityOf } from '../formats.js';
import { atMostOne, forbidden, hasFormat, oneOf, type Rules, required } from './assertions.js';

const NOT_VOLUME_SOURCES = ['accessModes', 'capacity', 'claimRef', 'mountOptions', 'nodeAffinity'];

function checkAccessModes(modes: Field): void {
  const distinct = new Set(modes.items.map(({ text }) => text));
  if (distinct.has('ReadWriteOncePod') && distinct.size > 1) {
    modes.report('values/conflict', 'cannot have ReadWriteOncePod together with another mode');
  }
}

function checkSize(size: Field): void {
  required(size);
  if ((quantityOf(size.value) ?? 1n) <= 0n) size.report('values/range', 'must be above zero');
}

export const STORAGE_RULES: Rules = {
  'core.v1.PersistentVolumeClaimSpec'(spec) {
    checkAccessModes(spec.get('accessModes'));
    checkSize(spec.at('resources', 'requests', 'storage'));
    hasFormat(spec.get('storageClassName'), DNS_SUBDOMAIN);
    if (spec.subject.minor >= 34) hasFormat(spec.get('volumeAttributesClassName'), DNS_SUBDOMAIN);
    const source = spec.get('dataSourceRef');
    hasFormat(source.get('apiGroup'), DNS_SUBDOMAIN);
    if (!source.get('apiGroup').isSet) oneOf(source.get('kind'), ['PersistentVolumeClaim']);
  },

  'core.v1.PersistentVolumeSpec'(spec) {
    checkAccessModes(spec.get('accessModes'));
    checkSize(spec.at('capacity', 'storage'));
    for (const other of spec.get('capacity').entries) {
      if (other.name !== 'storage') forbidden(other, 'beside storage');
    }
    hasFormat(spec.get('storageClassName'), DNS_SUBDOMAIN);
    const maps = spec.entries.filter(({ value }) => typeof value === 'object').map(({ name }) => name);
    const sources = maps.filter((name) => !NOT_VOLUME_SOURCES.includes(name));
    if (!atMostOne(spec, sources))
      spec.report('values/required', 'needs a source, such as csi, nfs or local');
    if (spec.get('local').isSet) required(spec.get('nodeAffinity'), 'for a local volume');
  },

  'storage.v1.StorageClass'(storageClass) {
    hasFormat(storageClass.get('provisioner'), {
      ...QUALIFIED_NAME,
      test: (text) => QUALIFIED_NAME.test(text.toLowerCase()),
    });
    oneOf(storageClass.get('reclaimPolicy'), ['Delete', 'Retain']);
  },
};
