import { expect, test } from 'vitest';
import { SecretValues } from '../../../src/core/objects/secret-values.js';
import { withoutSecrets } from '../../../src/core/objects/secrets.js';

const VALUE = 'correct horse/"battery"';
const base64 = (text) => Buffer.from(text).toString('base64');
const secret = (fields, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'login', ...metadata },
  ...fields,
});
const widget = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' }, spec });
const values = { password: 'hunter22' };

test.each([
  ['a mistyped field', secret({ stringdata: values })],
  ['a mistyped kind', secret({ kind: 'secret', data: values })],
  ['a lost indent', secret({ stringData: null, ...values })],
  ['data under metadata', secret({}, { stringData: values })],
  ['data under labels', secret({}, { labels: { data: values } })],
  ['data under type', secret({ type: values })],
  ['data under spec', secret({ spec: { data: values } })],
  ['an unknown annotation', secret({}, { annotations: { 'openshift.io/token-secret.value': 'hunter22' } })],
  ['an embedded Secret', widget({ manifests: [secret({ data: values })] })],
  ['a Secret that a policy generates', widget({ generate: { kind: 'Secret', data: { data: values } } })],
  ['a template of a Secret', widget({ templates: [{ name: 'a', stringData: values }] })],
  ['a Secret in YAML text', widget({ text: 'kind: Secret\ndata:\n  password: hunter22\n' })],
  ['a Secret in JSON text', widget({ text: JSON.stringify(secret({ data: values })) })],
  ['a patch of a Secret', widget({ target: { kind: 'Secret' }, patch: '[{op: add, value: hunter22}]' })],
])('%s shows no value', (_name, object) => {
  const original = structuredClone(object);
  const shown = JSON.stringify(withoutSecrets(object));
  expect(shown).not.toContain('hunter22');
  expect(shown).toContain('***');
  expect(object).toEqual(original);
});

test('a Secret keeps its keys, labels and the annotations that name things', () => {
  const metadata = { labels: { a: 'b' }, annotations: { 'kubernetes.io/service-account.name': 'ci' } };
  expect(withoutSecrets(secret({ type: 'Opaque', data: values }, metadata))).toEqual(
    secret({ type: 'Opaque', data: { password: '***' } }, metadata),
  );
});

test('only the document that spells out a Secret is masked in a text', () => {
  const text = 'kind: Service\n---\nkind: Secret\ndata: {a: b}\n---\nkind: Role\n';
  expect(withoutSecrets(widget({ text })).spec).toEqual({ text: 'kind: Service\n***\n---\nkind: Role\n' });
});

test.each([
  widget({ valuesFrom: [{ apiVersion: 'v1', kind: 'Secret', name: 'login', valuesKey: 'a' }] }),
  { ...widget({ properties: { stringData: { type: 'object' } } }), kind: 'CustomResourceDefinition' },
  { ...widget({ region: 'north' }), kind: 'Secret' },
])('a $kind that holds no value is left as it is', (object) => {
  expect(withoutSecrets(object)).toBe(object);
});

test.each([{ stringData: { a: VALUE } }, { data: { a: base64(VALUE) } }])(
  'a value is hidden in text, however it is spelt',
  (fields) => {
    const secrets = SecretValues.of([widget({ manifests: [secret(fields)] })]);
    const text = [VALUE, base64(VALUE), JSON.stringify(VALUE), encodeURIComponent(VALUE), '"correct ho…'];
    expect(secrets.mask(text.join(' '))).toBe('*** *** "***" *** "***…');
    expect(secrets.mask('"another value…')).toBe('"another value…');
  },
);

test('values that start alike are each hidden whole, and text that only starts like one stays', () => {
  const stringData = { short: 'pass', other: 'pass-b', long: 'pass-a-and-more', inner: 'a-and' };
  const secrets = SecretValues.of(secret({ stringData }));
  expect(secrets.mask('pass-a-and-more pass-b a-an a-and pass')).toBe('*** *** a-an *** ***');
  secrets.learnFrom(secret({ stringData: { later: 'a-an' } }));
  expect(secrets.mask('a-an')).toBe('***');
});

test('numbers and the lines of a key are hidden, and ordinary short words are not', () => {
  const stringData = { pin: 48151623, key: 'first-line-of-key\nsecond-line-of-key\n', on: 'a' };
  const secrets = SecretValues.of(secret({ stringData }));
  expect(secrets.mask('a pin 48151623, read second-line-of-key')).toBe('a pin ***, read ***');
});
