import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, ROOT, run } from '../support/cli.js';
import { noCluster, privatePlane } from '../support/cluster.js';
import { tempFolder } from '../support/files.js';

const README = readFileSync(join(ROOT, 'README.md'), 'utf8');

/** The lines of the `console` blocks, which are one terminal session. */
function transcript() {
  return Array.from(README.matchAll(/^```console\n(.*?)^```/gms), (match) => match[1]).join('');
}

/** Matches the text exactly, but for a line of `…`, which stands for any lines. */
function patternOf(text: string) {
  const parts = text.split('…\n').map((part) => part.replace(/[^\w\s]/g, (sign) => `\\${sign}`));
  return new RegExp(`^${parts.join('(?:[^$\\n].*\\n)*')}$`);
}

describe.skipIf(noCluster())('the README', () => {
  test('shows what its commands print', async () => {
    const { cluster } = await privatePlane({ context: 'keelson-local' });
    const cwd = tempFolder();
    cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
    symlinkSync(CLI, join(cwd, 'keelson'));
    const typed = transcript().match(/^\$ .*/gm) ?? [];
    const script = typed.map((line) => `cat <<'END'\n${line}\nEND\n${line.slice(2)} 2>&1`).join('\n');
    const env = { ...cluster.env, PATH: `${cwd}${delimiter}${process.env.PATH}` };

    const { stdout } = await run('bash', ['-c', script], { cwd, env });

    expect(typed).toContain('$ keelson up --yes');
    expect(stdout).toMatch(patternOf(transcript()));
  });
});

test('the demo tours the example with no cluster', async () => {
  const { code, stdout } = await run('npm', ['run', 'demo'], { cwd: ROOT });
  expect(code).toBe(0);
  for (const shown of ['dist/shop.k8s.yaml', 'kind: Application', 'image: node:22', 'Nothing is broken']) {
    expect(stdout).toContain(shown);
  }
});
