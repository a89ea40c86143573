import { expect, test } from 'vitest';
import { convertAppfile, describeType, renderApplication } from '../../src/api/oam.js';
import { tempFolder } from '../support/files.js';

test('keelson/oam converts, renders and describes', async () => {
  const cwd = tempFolder({ 'vela.yaml': 'name: a\nservices: {web: {image: nginx, expose: {port: [80]}}}' });
  const kinds = ({ objects }) => objects.map(({ kind }) => kind);
  expect(kinds(await renderApplication('vela.yaml', { cwd }))).toEqual(['Deployment', 'Service']);
  expect(kinds(await convertAppfile('vela.yaml', { cwd, version: 'v1alpha2' }))).toEqual([
    'Application',
    'HealthScope',
  ]);
  expect((await describeType('scaler', { cwd })).parameters).toMatchObject([
    { name: 'replicas', default: 1 },
  ]);
});
