import { join } from 'node:path';
import * as cdk8s from 'cdk8s';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as keelson from '../../../../src/core/synth/library/index.js';
import { tempFolder } from '../../../support/files.js';
import { findProgram, missing } from '../../../support/programs.js';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\n';
const saved = (content: string | Buffer) => join(tempFolder({ 'in.yaml': content }), 'in.yaml');

function synthesized(library, add) {
  const app = new library.App();
  const made = add(new library.Chart(app, 'c', { namespace: 'dev', labels: { team: 'a' } }), library);
  return [app.synthYaml(), made.apiObjects.map(String), made.releaseName];
}

test('an included file gives what it gives in cdk8s', () => {
  const url = saved(
    [
      '# only a comment\n',
      `${HEAD}metadata: {name: a, namespace: x}\nbase: &base {mode: 0644, on: yes}\nmore: {<<: *base, z: ~}\n`,
      '{}\n',
      `${HEAD}data: {text: "0775"}\n`,
    ].join('---\n'),
  );
  const add = (chart, { Include }) => new Include(chart, 'in', { url });
  expect(synthesized(keelson, add)).toEqual(synthesized(cdk8s, add));
});

test('dates stay as written, whatever the encoding', () => {
  const text = '\uFEFFday: 2020-01-01\r\nat: 2020-01-01T10:00:00Z\r\n';
  const expected = [{ day: '2020-01-01', at: '2020-01-01T10:00:00Z' }];
  expect(keelson.Yaml.load(saved(text))).toEqual(expected);
  expect(keelson.Yaml.load(saved(Buffer.from(text, 'utf16le')))).toEqual(expected);
});

test('a syntax error, a folder and a missing file are errors', () => {
  expect(() => keelson.Yaml.load(saved('a: 1\nb: [\nc: 2\n'))).toThrow(/in\.yaml:\d: This is not valid YAML/);
  expect(() => keelson.Yaml.load(tempFolder())).toThrow('it is a folder');
  expect(() => keelson.Yaml.load(join(tempFolder(), 'none.yaml'))).toThrow('there is no such file');
});

test('a repeated key keeps its last value, with a warning', () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  expect(keelson.Yaml.load(saved('a: 1\na: 2\n'))).toEqual([{ a: 2 }]);
  expect(warn.mock.calls[0][0]).toMatch(/in\.yaml:2:1: The key "a" appears twice/);
});

describe.skipIf(missing('helm'))('Helm', () => {
  const helmExecutable = findProgram('helm');

  test('gives what it gives in cdk8s', () => {
    const chart = tempFolder({
      'Chart.yaml': 'apiVersion: v2\nname: demo\nversion: 1.0.0\n',
      'templates/a.yaml': `${HEAD}metadata:\n  name: {{ .Release.Name }}\ndata:\n  all: {{ .Values.a }}-{{ .Values.b }}-{{ .Release.Namespace }}\n`,
    });
    const props = {
      chart,
      helmExecutable,
      namespace: 'ns',
      values: { a: 'one' },
      helmFlags: ['--set', 'b=two'],
    };
    const add = (scope, { Helm }) => new Helm(scope, 'Demo', props);
    const ours = synthesized(keelson, add);
    expect(ours).toEqual(synthesized(cdk8s, add));
    expect(ours[0]).toContain('all: one-two-ns');
  });

  test("a failure carries helm's message", () => {
    const add = (scope, { Helm }) => new Helm(scope, 'x', { chart: tempFolder(), helmExecutable });
    expect(() => synthesized(keelson, add)).toThrow(/Chart\.yaml/);
  });
});
