import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../../src/core/dev/sync/changes.js';
import { parseCopiedList } from '../../../src/core/dev/sync/copied-list.js';
import { SourceTree } from '../../../src/core/dev/sync/source-tree.js';
import { SourceWatch } from '../../../src/core/dev/sync/source-watch.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing, program } from '../../support/programs.js';

const noWarning = (problem) => expect.unreachable(problem.message);

function scanned(root: string) {
  const tree = new SourceTree(root, noWarning);
  tree.refresh([ROOT]);
  return tree;
}

function filesOf(entries) {
  return entries.flatMap(({ kind, path }) => (kind === 'folder' ? [] : path)).sort();
}

test.skipIf(missing('git'))('the files are those that git does not ignore', () => {
  const names = [
    'a.log',
    'A.LOG',
    'keep.log',
    '.env',
    'top',
    'local',
    'build/out',
    'docs/x/y.tmp',
    '#hash',
    '...',
    'cache',
  ];
  const folders = ['app', 'app/sub', 'app/sub/deep', 'app/[id]', 'app/i'];
  const repository = tempFolder({
    ...Object.fromEntries(folders.flatMap((folder) => names.map((name) => [`${folder}/${name}`, '']))),
    '.gitignore': '.env\nbuild/\n/app/top\n',
    'app/.gitignore': '\uFEFF*.log\r\n# comment\r\ncache/\r\n\\#hash\r\n',
    'app/sub/.gitignore': '!keep.log\n!build/\n/top\ndocs/**/*.tmp  \n',
    'app/[id]/.gitignore': 'top\n',
  });
  const cwd = join(repository, 'app');
  const git = (...args: string[]) => execFileSync(program('git'), args, { cwd, encoding: 'utf8' });
  git('init', '-q', repository);
  writeFiles(repository, { '.git/info/exclude': 'local\n' });
  const listed = git('-c', 'core.excludesFile=', 'ls-files', '-z', '--others', '--exclude-standard').split(
    '\0',
  );
  expect(listed).toContain('sub/build/out');
  expect(filesOf(scanned(cwd).entries)).toEqual(listed.filter(Boolean).sort());
});

test('a project in a folder that its repository ignores has only its own rules', () => {
  const home = tempFolder({
    '.git/HEAD': '',
    '.gitignore': '*',
    'app/.gitignore': 'b',
    'app/a': '',
    'app/b': '',
  });
  expect(filesOf(scanned(join(home, 'app')).entries)).toEqual(['.gitignore', 'a']);
});

test('a folder that has become a link is not looked into', () => {
  const root = tempFolder({ 'folder/file': 'mine' });
  const tree = scanned(root);
  rmSync(join(root, 'folder'), { recursive: true });
  symlinkSync(tempFolder({ file: 'outside' }), join(root, 'folder'));
  expect(tree.refresh(['folder/file'])).toMatchObject({
    added: [{ path: 'folder', kind: 'link' }],
    modified: [],
    removed: [{ path: 'folder' }, { path: 'folder/file' }],
  });
});

test('a refresh looks only at the paths that it is given', () => {
  const root = tempFolder({ 'a/one': '', 'a/two': '' });
  const tree = scanned(root);
  writeFiles(root, { 'a/one': 'new', 'a/two': 'new' });
  expect(tree.refresh(['a/one']).modified).toMatchObject([{ path: 'a/one' }]);
});

test('the watch sees files in new folders, and none that is ignored', async () => {
  const root = tempFolder({ '.gitignore': '*.log' });
  const sources = new SourceWatch(root, noWarning);
  onTestFinished(() => sources.close());
  await sources.all();
  const { signal } = new AbortController();
  mkdirSync(join(root, 'a/b'), { recursive: true });
  expect((await sources.next(signal)).added).toMatchObject([{ path: 'a' }, { path: 'a/b' }]);
  writeFiles(root, { 'a/b/debug.log': '', 'a/b/.file.swp': '', 'a/b/file': '' });
  expect((await sources.next(signal)).added).toMatchObject([{ path: 'a/b/file' }]);
});

test("the container's list of copied files cannot name a path outside the source folder", () => {
  const lines = ['a', '../b', '/c', 'd/../../e', '.', 'f'].map((path) => JSON.stringify([1, 'file', path]));
  expect(parseCopiedList([...lines, '[1,"gone","f"]', '[1,"file","cut'].join('\n'))).toEqual([
    { path: 'a', kind: 'file' },
  ]);
});
