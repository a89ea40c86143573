import { expect, test } from 'vitest';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const REDIS = `redis: {
	type:        "component"
	description: "A cache.\\u001b[2J"
}
template: {
	parameter: {
		// +usage=Memory to use
		size: *"1Gi" | string
	}
}
`;

test("def list has the built-in types and the project's", async () => {
  const cwd = tempFolder({ 'keelson.yaml': 'definitions: [platform]', 'platform/redis.cue': REDIS });
  const { definitions } = (await keelson(['def', 'list', '--kind', 'component', '--json'], { cwd })).json;
  expect(definitions).toContainEqual(expect.objectContaining({ name: 'redis', source: 'user' }));
  expect(definitions).toContainEqual(expect.objectContaining({ name: 'worker', source: 'built-in' }));
  expect(definitions.every(({ kind }) => kind === 'component')).toBe(true);
});

test('def show prints a table, with no control characters', async () => {
  const cwd = tempFolder({ 'redis.cue': REDIS });
  const { stdout } = await keelson(['def', 'show', 'redis', '--definitions', 'redis.cue'], { cwd });
  expect(stdout).toMatch(/size +string +"1Gi" +Memory to use/);
  expect(stdout).not.toContain('\u001b');
});

test('def show suggests a name', async () => {
  const result = await keelson(['def', 'show', 'sidecars'], { cwd: tempFolder() });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "sidecar"?') });
});
