import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { configMap, reading, repository, workload, yaml } from '../core/review/support.js';
import { ROOT, run } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const [, reviewStep, commentStep] = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')).runs.steps;
const MARKER = '<!-- keelson: review -->';

const HOSTS = {
  GitHub: {
    env: (api) => ({
      GITLAB_CI: '',
      GITHUB_API_URL: api,
      GITHUB_REPOSITORY: 'acme/shop',
      KEELSON_PULL_REQUEST: '7',
    }),
    list: '/repos/acme/shop/issues/7/comments',
    update: (id) => `PATCH /repos/acme/shop/issues/comments/${id}`,
    user: [403, {}],
    author: { user: { id: 1, type: 'Bot' } },
  },
  GitLab: {
    env: (api) => ({
      GITLAB_CI: 'true',
      CI_API_V4_URL: api,
      CI_MERGE_REQUEST_PROJECT_ID: '3',
      CI_MERGE_REQUEST_IID: '7',
    }),
    list: '/projects/3/merge_requests/7/notes',
    update: (id) => `PUT /projects/3/merge_requests/7/notes/${id}`,
    user: [200, { id: 1 }],
    author: { author: { id: 1 } },
  },
};

/** A mock of one pull request's comments, and a way to run the comment step against it. */
async function pullRequest(host, comments, writeStatus = 200) {
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, 'http://mock');
    const route = `${request.method} ${pathname}`;
    const page = Number(searchParams.get('page'));
    if (request.headers.authorization !== 'Bearer test-token') return [401, {}];
    if (route === 'GET /user') return host.user;
    if (route === `GET ${host.list}`) return [200, comments.slice((page - 1) * 100, page * 100)];
    if (writeStatus !== 200) return [writeStatus, {}];
    const { body } = await json(request);
    if (route === `POST ${host.list}`)
      return [201, comments.push({ id: comments.length, body, ...host.author })];
    const comment = comments.find(({ id }) => route === host.update(id));
    return comment ? [200, Object.assign(comment, { body })] : [404, {}];
  }
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.writeHead(status).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return (markdown) => {
    const env = {
      ...host.env(`http://127.0.0.1:${server.address().port}`),
      KEELSON_COMMENT_TOKEN: 'test-token',
      RUNNER_TEMP: tempFolder({ 'keelson-review.md': markdown }),
    };
    return run('bash', ['-e', '-c', commentStep.run], { cwd: ROOT, env });
  };
}

test.each(Object.keys(HOSTS))(
  "on %s, one comment is kept up to date, and others' are left alone",
  async (name) => {
    const stranger = { id: 2, type: 'User' };
    const others = Array.from({ length: 120 }, (_, id) => ({
      id,
      body: MARKER,
      user: stranger,
      author: stranger,
    }));
    const comments = structuredClone(others);
    const comment = await pullRequest(HOSTS[name], comments);
    for (const markdown of ['first', 'second'])
      expect(await comment(markdown)).toMatchObject({ code: 0, stderr: '' });
    expect(comments).toEqual([...others, { id: 120, body: `${MARKER}\nsecond`, ...HOSTS[name].author }]);
  },
);

test.each([
  [403, 0],
  [500, 1],
])('a comment that is answered with %d is reported, and exits with %d', async (status, code) => {
  const comment = await pullRequest(HOSTS.GitHub, [], status);
  expect(await comment('text')).toMatchObject({ code, stderr: expect.stringContaining(String(status)) });
});

async function review(edits, base = 'main') {
  const files = {
    'web.yaml': yaml(workload('web', { container: reading('mode') })),
    'a.yaml': yaml(configMap('settings', { mode: 'a' })),
  };
  const RUNNER_TEMP = tempFolder();
  const GITHUB_STEP_SUMMARY = join(RUNNER_TEMP, 'summary');
  const env = {
    RUNNER_TEMP,
    GITHUB_STEP_SUMMARY,
    GITHUB_ACTION_PATH: ROOT,
    KEELSON_BASE: base,
    KEELSON_ARGS: '-f .\n-n shop',
  };
  const result = await run('bash', ['-e', '-c', reviewStep.run], { cwd: repository(files, edits), env });
  return { ...result, summary: readFileSync(GITHUB_STEP_SUMMARY, 'utf8') };
}

test('the review step writes the summary and annotations, and fails on a new error', async () => {
  const { code, stdout, summary } = await review({ 'a.yaml': yaml(configMap('settings', { speed: 'a' })) });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^::error file=a\.yaml,line=6,/);
  expect(summary).toContain('shop/ConfigMap/settings');
});

test('a review that cannot run says so in place of the last one', async () => {
  expect(await review({}, 'absent')).toMatchObject({
    code: 2,
    summary: expect.stringContaining('could not review'),
  });
});

test('a pull request with no changes gets no comment', async () => {
  const comments = [];
  const comment = await pullRequest(HOSTS.GitHub, comments);
  expect(await comment((await review({})).summary)).toMatchObject({ code: 0 });
  expect(comments).toEqual([]);
});
