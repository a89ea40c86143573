// Puts the Markdown file that it is given into one comment on a GitHub pull request or a GitLab merge request.
import { readFileSync } from 'node:fs';

interface Host {
  api: string;
  /** The path that lists and creates comments. */
  comments: string;
  update(id: number): { method: string; path: string };
}

interface Account {
  id: number;
  type?: string;
}

interface Comment {
  id: number;
  body: string;
  /** GitHub says `user`, and GitLab `author`. */
  user?: Account;
  author?: Account;
}

const PAGE_SIZE = 100;
const TIMEOUT_MS = 30_000;

class Forbidden extends Error {}

function hostOf(env: NodeJS.ProcessEnv): Host {
  if (env.GITLAB_CI) {
    const comments = `/projects/${env.CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/${env.CI_MERGE_REQUEST_IID}/notes`;
    return {
      api: env.CI_API_V4_URL ?? '',
      comments,
      update: (id) => ({ method: 'PUT', path: `${comments}/${id}` }),
    };
  }
  const issues = `/repos/${env.GITHUB_REPOSITORY}/issues`;
  return {
    api: env.GITHUB_API_URL ?? '',
    comments: `${issues}/${env.KEELSON_PULL_REQUEST}/comments`,
    update: (id) => ({ method: 'PATCH', path: `${issues}/comments/${id}` }),
  };
}

const host = hostOf(process.env);
const token = process.env.KEELSON_COMMENT_TOKEN;
const marker = `<!-- keelson: ${encodeURIComponent(process.env.KEELSON_COMMENT_KEY || 'review')} -->`;

async function request<T>(method: string, path: string, body?: object): Promise<T> {
  const response = await fetch(`${host.api}${path}`, {
    method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok) return (await response.json()) as T;
  const message = `${method} ${path} was answered with ${response.status}.`;
  throw response.status === 403 ? new Forbidden(message) : new Error(message);
}

/** Anybody can write the marker, so the author counts too. */
async function findOwnComment(): Promise<Comment | undefined> {
  // GitHub does not tell a workflow's token who it is. Its comments are those of a bot.
  const self = await request<Account>('GET', '/user').catch((error: unknown) => {
    if (error instanceof Forbidden) return undefined;
    throw error;
  });
  const isOwn = ({ body, user, author = user }: Comment): boolean =>
    body.startsWith(marker) && (self ? author?.id === self.id : author?.type === 'Bot');
  for (let page = 1; ; page++) {
    const comments = await request<Comment[]>('GET', `${host.comments}?per_page=${PAGE_SIZE}&page=${page}`);
    const own = comments.find(isOwn);
    if (own || comments.length < PAGE_SIZE) return own;
  }
}

async function writeComment(markdown: string): Promise<void> {
  const body = `${marker}\n${markdown}`;
  const own = await findOwnComment();
  // A pull request that has nothing to do with Kubernetes gets no comment.
  if (!own && markdown.startsWith('## ✅ Keelson: No changes')) return;
  const { method, path } = own ? host.update(own.id) : { method: 'POST', path: host.comments };
  await request(method, path, { body });
}

try {
  if (token) await writeComment(readFileSync(process.argv[2] ?? '', 'utf8'));
  else console.error('No comment was written, because KEELSON_COMMENT_TOKEN is not set.');
} catch (error) {
  console.error(`No comment was written: ${error instanceof Error ? error.message : error}`);
  // A pull request from a fork gets a token that can only read. Its review is still in the job's summary.
  if (error instanceof Forbidden) console.error('The token needs the permission to write to pull requests.');
  else process.exitCode = 1;
}
