import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../support/files.js';
import { commit, configMap, git, reportIn, repository, yaml } from './support.js';

const settings = (mode) => yaml(configMap('settings', { mode }));
const fieldsIn = async (cwd, options?) =>
  (await reportIn(cwd, options)).changes.flatMap(({ fields }) => fields);
const A_TO_B = [{ path: 'data.mode', before: 'a', after: 'b' }];

/** The branch `topic` changes the mode, and main has since gained a file. */
function diverged() {
  const cwd = repository({ 'app.yaml': settings('a') });
  git(cwd, 'branch', 'topic');
  writeFiles(cwd, { 'later.yaml': yaml(configMap('later', {})) });
  commit(cwd);
  git(cwd, 'switch', '--quiet', 'topic');
  writeFiles(cwd, { 'app.yaml': settings('b') });
  commit(cwd);
  return cwd;
}

test('the base is the merge base, and the repository stays as it is', async () => {
  const cwd = diverged();
  writeFiles(cwd, { 'staged.txt': 'a' });
  git(cwd, 'add', 'staged.txt');
  const state = () => [
    readFileSync(join(cwd, '.git/index')),
    git(cwd, '--no-optional-locks', 'status', '--porcelain'),
  ];
  const before = state();
  expect((await reportIn(cwd)).changes).toMatchObject([{ fields: A_TO_B }]);
  expect(state()).toEqual(before);
});

test('a source that the base lacks is new', async () => {
  const cwd = repository({ 'app.yaml': settings('a') }, { 'more/app.yaml': yaml(configMap('more', {})) });
  const created = [{ id: 'default/ConfigMap/more', action: 'create' }];
  expect(await reportIn(cwd, { files: ['more'] })).toMatchObject({
    environments: [{ status: 'new' }],
    changes: created,
  });
  expect((await reportIn(join(cwd, 'more'))).changes).toMatchObject(created);
  expect((await reportIn(cwd, { files: ['app.yaml', 'more'] })).changes).toMatchObject(created);
});

test('an absolute path, and a link to another folder, are read at the base too', async () => {
  const cwd = repository({ 'shared/app.txt': settings('a'), 'deploy/README': '' });
  symlinkSync('../shared/app.txt', join(cwd, 'deploy/app.yaml'));
  commit(cwd);
  writeFiles(cwd, { 'shared/app.txt': settings('b') });
  expect(await fieldsIn(cwd, { files: [join(cwd, 'deploy')] })).toEqual(A_TO_B);
});

test('a submodule is read at the commit that the base pins', async () => {
  const cwd = repository({});
  git(cwd, 'submodule', '--quiet', 'add', repository({ 'app.yaml': settings('a') }), 'shared');
  commit(cwd);
  writeFiles(cwd, { 'shared/app.yaml': settings('b') });
  commit(join(cwd, 'shared'));
  expect(await fieldsIn(cwd, { files: ['shared'] })).toEqual(A_TO_B);
});

test('another checkout is matched from a subfolder', async () => {
  const other = tempFolder({ 'deploy/app.yaml': settings('a') });
  const cwd = join(repository({ 'deploy/app.yaml': settings('b') }), 'deploy');
  expect(await fieldsIn(cwd, { base: other })).toEqual(A_TO_B);
  expect(await fieldsIn(cwd, { base: join(other, 'deploy') })).toEqual(A_TO_B);
});

test('with no source named, both sides are the whole repository', async () => {
  const cwd = repository({ 'deploy/app.yaml': settings('a') }, { 'deploy/app.yaml': settings('b') });
  expect(await fieldsIn(cwd, { files: [] })).toEqual(A_TO_B);
  const base = tempFolder({ 'deploy/app.yaml': settings('a') });
  expect(await fieldsIn(cwd, { files: [], base })).toEqual(A_TO_B);
});

test('what a sparse checkout leaves out is not deleted', async () => {
  const cwd = repository({ 'a/app.yaml': settings('a'), 'b/app.yaml': yaml(configMap('other', {})) });
  git(cwd, 'sparse-checkout', 'set', 'a');
  writeFiles(cwd, { 'a/app.yaml': settings('b') });
  expect((await reportIn(cwd)).changes).toMatchObject([{ fields: A_TO_B }]);
});

test('each fault comes with the command to run', async () => {
  const origin = diverged();
  const clone = (...flags) => {
    const cwd = tempFolder();
    git(cwd, 'clone', '--quiet', ...flags, `file://${origin}`, '.');
    return cwd;
  };
  const refusal = (cwd, base, code, next) =>
    expect(reportIn(cwd, { base })).rejects.toMatchObject({ code, next: expect.stringContaining(next) });
  await refusal(origin, 'absent', 'review/unknown-ref', 'git fetch origin absent');
  await refusal(clone(), 'main', 'review/unknown-ref', '--base origin/main');
  const shallow = clone('--depth=1', '--no-single-branch');
  await refusal(shallow, 'origin/main', 'review/shallow-clone', 'git fetch --unshallow');
  await refusal(shallow, 'HEAD~1', 'review/shallow-clone', 'git fetch --unshallow');
  await refusal(tempFolder(), 'main', 'review/no-repository', 'clone');
  vi.stubEnv('PATH', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  await refusal(origin, 'main', 'review/no-git', 'install git');
});
