import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as cdk8s from 'cdk8s';
import { Construct } from 'constructs';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import * as keelson from '../../../../src/core/synth/library/index.js';
import { tempFolder } from '../../../support/files.js';
import { appPlan, buildApp, data, id } from './random-app.js';

const seed = Number(process.env.SEED ?? 1);
const scale = Number(process.env.RUNS ?? 1);

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** What each library gives, or that it throws. The messages may differ. */
function both(work) {
  return [keelson, cdk8s].map((library) => {
    try {
      return { value: work(library) };
    } catch {
      return { throws: true };
    }
  });
}

function contents(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const);
  return Object.fromEntries(paths.map(([path, isFile]) => [path, isFile && readFileSync(path, 'utf8')]));
}

test('random apps give the files that cdk8s gives', () => {
  vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const outdir = join(tempFolder(), 'dist');
  let compared = 0;
  const property = fc.property(appPlan, (plan) => {
    vi.unstubAllEnvs();
    for (const name of plan.env) vi.stubEnv(name, 'true');
    const [ours, theirs] = both((library) => {
      rmSync(outdir, { recursive: true, force: true });
      const app = buildApp(library, plan, outdir);
      const chartsBefore = app.charts.map(String);
      app.synth();
      return {
        files: contents(outdir),
        stream: app.synthYaml(),
        chartsBefore,
        charts: app.charts.map(String),
      };
    });
    // Where cdk8s overwrites one object's file with another's, we must differ.
    fc.pre(!(plan.yamlOutputType >= 2 && theirs.value && losesObjects(theirs.value)));
    expect(ours).toEqual(theirs);
    if (theirs.value) compared++;
  });
  fc.assert(property, { seed, numRuns: 400 * scale });
  expect(compared).toBeGreaterThan(150);
});

function losesObjects({ files, stream }) {
  const written = Object.keys(files).filter((name) => /\.ya?ml$/.test(name));
  return written.length < (stream.match(/^apiVersion: /gm) ?? []).length;
}

test('any data is written as cdk8s writes it', () => {
  const property = fc.property(fc.array(data, { maxLength: 3 }), (values) => {
    const documents = [...values, { values }, { twice: [values[0], values[0]] }];
    expect(keelson.Yaml.stringify(...documents)).toBe(cdk8s.Yaml.stringify(...documents));
  });
  fc.assert(property, { seed, numRuns: 3000 * scale });
});

test('names match', () => {
  const options = fc.record(
    {
      maxLen: fc.integer({ min: 5, max: 70 }),
      extra: fc.array(id, { maxLength: 2 }),
      delimiter: fc.constantFrom('-', '_', '.', '', '--', '!'),
      includeHash: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const method = fc.constantFrom('toDnsLabel', 'toLabelValue');
  const property = fc.property(fc.array(id, { maxLength: 4 }), options, method, (ids, given, name) => {
    const construct = ids.reduce((scope, each) => new Construct(scope, each), new keelson.App());
    const [ours, theirs] = both((library) => library.Names[name](construct, given));
    expect(ours).toEqual(theirs);
  });
  fc.assert(property, { seed, numRuns: 2000 * scale });
});

test('the dependency graph matches', () => {
  const property = fc.property(appPlan, (plan) => {
    const [ours, theirs] = both((library) => {
      const graph = new library.DependencyGraph(buildApp(library, plan, 'unused').node);
      return [
        graph.topology().map(String),
        graph.root.outbound.map((vertex) => vertex.topology().map(String)),
      ];
    });
    expect(ours).toEqual(theirs);
  });
  fc.assert(property, { seed, numRuns: 200 * scale });
});

const AMOUNTS = [-1, 0, 0.5, 1, 1.5, 24, 59, 60, 90.5, 1000, 1024, 1500, 3600, 90_061];

test.each([
  ['Duration', ['millis', 'seconds', 'minutes', 'hours', 'days'], [{ integral: false }]],
  [
    'Size',
    ['kibibytes', 'mebibytes', 'gibibytes', 'tebibytes', 'pebibyte'],
    [{ rounding: 1 }, { rounding: 2 }],
  ],
])('every conversion of a %s matches', (type, factories, options) => {
  const { prototype } = type === 'Size' ? cdk8s.Size : cdk8s.Duration;
  const methods = Object.getOwnPropertyNames(prototype).filter((name) => /^(to|as|unit)/.test(name));
  for (const [factory, amount] of factories.flatMap((name) => AMOUNTS.map((each) => [name, each]))) {
    for (const [method, option] of methods.flatMap((name) =>
      [undefined, ...options].map((each) => [name, each]),
    )) {
      const [ours, theirs] = both((library) => library[type][factory](amount)[method](option));
      expect(ours, `${factory}(${amount}).${method}`).toEqual(theirs);
    }
  }
});

test.each(['PT0S', 'PT1D2H3M4S', 'PT90M', 'PT', 'P1D', 'PT1.5S'])('Duration.parse(%s) matches', (text) => {
  const [ours, theirs] = both(({ Duration }) => Duration.parse(text).toMilliseconds());
  expect(ours).toEqual(theirs);
});

test.each(['everyMinute', 'hourly', 'daily', 'weekly', 'monthly', 'annually'])('Cron.%s matches', (name) => {
  expect(keelson.Cron[name]().expressionString).toBe(cdk8s.Cron[name]().expressionString);
});

test('the exports are those of cdk8s', () => {
  const names = (library) => Object.keys(library).filter((name) => !['default', '__esModule'].includes(name));
  expect(names(keelson).sort()).toEqual(names(cdk8s).sort());
});
