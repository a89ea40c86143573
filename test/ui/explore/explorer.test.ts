import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { render } from 'ink-testing-library';
import { act, createElement } from 'react';
import stringWidth from 'string-width';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openGraph } from '../../../src/core/inspect/open.js';
import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { Explorer } from '../../../src/ui/explore/components/explorer.js';
import { buildCatalog } from '../../../src/ui/explore/model/catalog.js';
import { sourceOfObject, sourceOfRow } from '../../../src/ui/explore/state/selection.js';
import { initialState } from '../../../src/ui/explore/state/state.js';
import { createStore } from '../../../src/ui/explore/state/store.js';
import { tempFolder } from '../../support/files.js';
import { APP, deployment, lineOf, object, ownedBy } from './fixtures.js';

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });

const [ENTER, TAB, BACKSPACE] = ['\r', '\t', '\u007F'];
const [ESC, UP, DOWN, PAGE_DOWN] = ['\u001B', '\u001B[A', '\u001B[B', '\u001B[6~'];

async function explorer(yaml = APP, size = { columns: 80, rows: 24 }) {
  const cwd = tempFolder({ 'app.yaml': yaml });
  const opened = await openGraph({ sources: { cwd, files: ['app.yaml'] } });
  const status = { problems: [], warnings: [], stale: [] };
  const store = createStore(initialState(await buildCatalog(opened), status, size));
  const effects = [];
  const app = await act(() =>
    render(createElement(Explorer, { store, onEffect: (effect) => effects.push(effect) })),
  );
  onTestFinished(() => act(() => app.unmount()));
  const screen = () => stripVTControlCharacters(app.lastFrame());
  return {
    opened,
    store,
    effects,
    screen,
    raw: () => app.lastFrame(),
    breadcrumbs: () => screen().trim().split('  ')[0],
    /** The rows that have a cursor, from left to right. */
    chosen: () => Array.from(screen().matchAll(/│›([^│]*)/g), (match) => match[1].trim().replace(/ +/g, ' ')),
    update: (changes) => act(async () => store.dispatch({ type: 'update', changes })),
    async press(...keys: string[]) {
      for (const key of keys) {
        await act(async () => {
          app.stdin.write(key);
          await new Promise(setImmediate);
        });
      }
    },
  };
}

function configMaps(amount: number) {
  return Array.from({ length: amount }, (_, index) =>
    object('ConfigMap', `map-${String(index).padStart(3, '0')}`),
  );
}

describe('the tree', () => {
  test('nests an object under the one workload that it serves, and signs what is broken or missing', async () => {
    const { screen } = await explorer();
    const rows = screen().split('\n').slice(2, 12);
    expect(rows.map((row) => row.slice(2, 35).trimEnd())).toEqual([
      '▾ sources',
      ' ▾ default',
      '    ∅ cm/absent',
      '  ▾ deploy/web',
      '     cm/settings',
      '     svc/web',
      '    ✗ deploy/worker',
      '    secret/db',
      ' ▾ staging',
      '    cm/spare',
    ]);
  });

  test('moves by arrows and by hjkl, and a folded branch counts what is broken in it', async () => {
    const { press, chosen, screen } = await explorer();
    await press(DOWN, 'j', 'k');
    expect(chosen()).toEqual(['cm/settings']);
    await press('h', 'h');
    expect(chosen()).toEqual(['▸ deploy/web']);
    await press('l', UP, 'h', ' ');
    expect(chosen()).toEqual(['▸ default ✗ 1']);
    expect(screen()).toMatch(/2 Deployment/);
  });

  test('scrolls, and acts on each of several keys that arrive together', async () => {
    const { press, chosen, screen } = await explorer(writeYamlStream(configMaps(200)));
    await press('j'.repeat(30));
    expect(chosen()).toEqual(['cm/map-030']);
    expect(screen()).not.toContain('map-011');
    await press(PAGE_DOWN);
    expect(chosen()).toEqual(['cm/map-048']);
    await press('Gk');
    expect(chosen()).toEqual(['cm/map-198']);
  });

  test('keeps the cursor on its object while others come and go', async () => {
    const { press, chosen, opened, update } = await explorer(writeYamlStream(configMaps(3)));
    await press('j');
    opened.graph.upsert({ object: object('ConfigMap', 'a-new-one'), origin: {} });
    await update({ catalog: await buildCatalog(opened) });
    expect(chosen()).toEqual(['cm/map-001']);
    opened.graph.delete(opened.graph.node('default/ConfigMap/map-001'));
    await update({ catalog: await buildCatalog(opened) });
    expect(chosen()).toEqual(['cm/map-002']);
  });
});

describe('edges', () => {
  test('show their type and field; Enter follows one and Esc goes back', async () => {
    const { press, screen, breadcrumbs, chosen } = await explorer();
    await press(ENTER, 'j');
    expect(screen()).toMatch(/›Secret\/db +USES_SECRET │\n.*envFrom\[0\]\.secretRef\.name/);
    await press(ENTER);
    expect(breadcrumbs()).toBe('Objects › Deployment/web › Secret/db');
    expect(screen()).toContain('Used by (2)');
    await press(ESC);
    expect(breadcrumbs()).toBe('Objects › Deployment/web');
    expect(chosen()).toContain('Secret/db USES_SECRET');
    await press(ENTER, ESC + ESC);
    expect(breadcrumbs()).toBe('Objects');
    await press(ENTER, 'j', ENTER, TAB);
    expect([breadcrumbs(), chosen()]).toEqual(['Objects', ['secret/db']]);
  });

  test('of a hidden type leave the detail and the blast radius, and are counted', async () => {
    const { press, screen } = await explorer();
    await press('t', ' ');
    expect(screen()).toContain('[ ] SELECTS');
    await press(ESC);
    expect(screen()).toContain('Used by (0, and 1 hidden)');
    await press('b');
    expect(screen()).toMatch(/1 type hidden.*0 objects/s);
    await press('t', 'a', ESC);
    expect(screen()).toContain('└─ Service/web');
  });
});

describe('search', () => {
  test.each([
    ['wor', '✗ deploy/worker default', '1 match'],
    ['kind:service', 'svc/web default', '1 match'],
    ['ns:stag', 'cm/spare staging', '1 match'],
    ['app=web', 'deploy/web default', '1 match'],
    ['kind:config s', 'cm/settings default', '3 matches'],
    ['absent', '∅ cm/absent default', '1 match'],
  ])('finds %s as it is typed', async (query, first, tally) => {
    const { press, chosen, screen } = await explorer();
    await press('/', ...query);
    expect(chosen()).toEqual([first]);
    expect(screen()).toContain(tally);
  });

  test('takes letters as text, and Enter opens the match in the tree', async () => {
    const { press, screen, effects, breadcrumbs, chosen } = await explorer();
    await press('g', ' ', '/', 'q');
    expect(screen()).toContain('Nothing matches.');
    await press(BACKSPACE, `spare${ENTER}`);
    expect([effects, breadcrumbs()]).toEqual([[], 'Objects › /spare › ConfigMap/spare']);
    expect(chosen()).toEqual(['cm/spare']);
    await press('q');
    expect(effects).toEqual(['quit']);
  });
});

describe('one key each', () => {
  test('for the blast radius, to an adjustable depth and in either direction', async () => {
    const { press, screen } = await explorer();
    await press(`/kind:secret${ENTER}`, 'b');
    expect(screen()).toMatch(/├─ Deployment\/web +USES_SECRET.*\n.*│ {2}└─ Service\/web +SELECTS/);
    await press('-----');
    expect(screen()).toContain('2 objects within depth 1, 1 more beyond');
    await press('+');
    expect(screen()).toContain('3 objects within depth 2 ─');
    await press('j', 'b', 'r');
    expect(screen()).toMatch(/What Deployment\/web needs.*├─ ConfigMap\/settings/s);
  });

  test('for findings, which lead to the object and to the line', async () => {
    const { press, screen, store, breadcrumbs } = await explorer();
    await press('f');
    expect(screen()).toContain('✗ Deployment "worker" refers to ConfigMap "absent", which does not exist.');
    expect(sourceOfObject(store.getState())).toMatchObject({ line: lineOf('name: absent') });
    await press(ENTER);
    expect(breadcrumbs()).toBe('Objects › Findings › Deployment/worker');
  });

  test.each([
    ['Did you mean "ConfigMap"?', [object('Configmap', 'typo')]],
    ['Put the value in quotes.', [object('ConfigMap', 'c', { data: { port: 80 } })]],
    ['Remove one of the two.', [object('ConfigMap', 'c'), object('ConfigMap', 'c')]],
  ])('for findings, among them those of no reference: %s', async (advice, objects) => {
    const { press, screen } = await explorer(writeYamlStream(objects));
    await press('f');
    expect(screen()).toContain(advice);
  });

  test('for unused objects', async () => {
    const { press, chosen } = await explorer();
    await press('u');
    expect(chosen()).toEqual([expect.stringMatching(/^staging\/ConfigMap\/spare .*app\.yaml:\d+/)]);
  });

  test('for cycles, whose members the tree still lists', async () => {
    const loop = [
      object('ConfigMap', 'a', {}, ownedBy('ConfigMap', 'b')),
      object('ConfigMap', 'b', {}, ownedBy('ConfigMap', 'a')),
    ];
    const { press, screen, chosen } = await explorer(writeYamlStream(loop));
    expect(screen()).toMatch(/cm\/a.*cm\/b/s);
    await press('c');
    expect(screen()).toContain('A cycle of 2 objects');
    expect(chosen()).toEqual(['default/ConfigMap/a → ConfigMap/b OWNS']);
  });

  test("for YAML, without a Secret's values", async () => {
    const { press, screen } = await explorer();
    await press('k', 'y');
    expect(screen()).toContain('has no YAML');
    await press(`/kind:secret${ENTER}`, 'y');
    expect(screen()).toContain('password: "***"');
    expect(screen()).not.toContain('hunter2');
  });

  test('for the source of an object, of an edge, and of the reference to a missing object', async () => {
    const { press, store, effects } = await explorer();
    await press('k');
    expect(sourceOfObject(store.getState())).toMatchObject({ line: lineOf('name: absent') });
    await press('j', ENTER, 'e', 'E');
    expect(effects).toEqual(['edit-object', 'edit-field']);
    expect(sourceOfObject(store.getState())).toMatchObject({ line: lineOf('apps/v1') });
    expect(sourceOfRow(store.getState())).toMatchObject({ line: lineOf('name: settings') });
  });

  test('for help, and the footer has only the keys that apply', async () => {
    const { press, screen } = await explorer();
    expect(screen()).toMatch(/space fold/);
    await press('?');
    expect(screen()).toMatch(/b +blast radius/);
    expect(screen()).not.toMatch(/space fold/);
    await press(ESC, 'j');
    expect(screen()).not.toMatch(/space fold/);
    await press('g');
    expect(screen()).not.toMatch(/y yaml/);
  });
});

test('no keys, sizes or names break the frame or let a control character through', async () => {
  const names = ['日本語の名前'.repeat(12), 'long-'.repeat(50), 'bell\u0007\u001B[2J\u202Eend', '🚀-launch'];
  const objects = names.flatMap((name) => [
    object('ConfigMap', name, { data: { [name]: name.repeat(3) } }, { namespace: name }),
    deployment(name, [{ configMapRef: { name } }, { secretRef: { name } }], { namespace: name }),
  ]);
  const { press, raw, update } = await explorer(writeYamlStream(objects));
  const keys = fc.constantFrom(...'jjjkhl gGbyfuct!?/+-ro語', ENTER, ENTER, ESC, ESC, TAB, DOWN, PAGE_DOWN);
  const sizes = fc.record({
    columns: fc.integer({ min: 40, max: 100 }),
    rows: fc.integer({ min: 12, max: 26 }),
  });
  for (const [size, sequence] of fc.sample(fc.tuple(sizes, fc.array(keys, { minLength: 8 })), {
    seed: 6,
    numRuns: 15,
  })) {
    await update({ size });
    for (const key of sequence) {
      await press(key);
      const lines = raw()
        .split('\n')
        .map((line) => line.replace(/\p{Cc}\[[\d;]*m/gu, ''));
      expect(lines).toHaveLength(size.rows);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u202E]/u);
      expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(size.columns);
      for (const line of lines.slice(1, -2)) expect(stringWidth(line), line).toBe(size.columns);
    }
  }
});
