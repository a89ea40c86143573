import { mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { sha256 } from '../../objects/digest.js';
import { messageOf } from '../../objects/errors.js';
import { NotAvailable } from '../unseen.js';
import { cacheFolder } from './cache.js';
import { type Outcome, requireProgram, run } from './programs.js';

/** How long a copy of a branch or of a version range is used before it is fetched again. */
const FRESH_MS = 10 * 60 * 1000;
const FIXED_REF = /^([0-9a-f]{40}|(refs\/tags\/)?v?\d+\.\d+\.\d+([-+][\w.+-]+)?)$/;
const GIT_ENV = { GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' };

const inTurn = pLimit(8);
const underWay = new Map<string, Promise<void>>();

interface Download {
  /** Where it comes from. It may hold a password, which messages leave out. */
  address: string;
  /** A version, tag or commit never changes. Anything else may. */
  version?: string;
  /** Fills an empty folder. */
  into(folder: string): Promise<Outcome>;
}

/** The folder in the cache that holds a download. It is fetched only if no good copy is there. */
export async function fetched(download: Download, offline = false): Promise<string> {
  const { address, version = '' } = download;
  const folder = join(fetchedFolder(), sha256(`${address}\n${version}`));
  const copy = statSync(folder, { throwIfNoEntry: false });
  if (copy && (offline || FIXED_REF.test(version) || Date.now() - copy.mtimeMs < FRESH_MS)) return folder;
  if (offline) {
    throw new NotAvailable(
      `${withoutPassword(address)} is not in the cache, and --offline forbids fetching it.`,
      {
        code: 'source/offline',
        next: 'Run once without --offline.',
      },
    );
  }
  const work =
    underWay.get(folder) ?? inTurn(() => fill(folder, download)).finally(() => underWay.delete(folder));
  underWay.set(folder, work);
  await work;
  return folder;
}

/** A checkout of one commit, made by the user's git and so with the user's credentials. */
export function fetchRepository(url: string, ref = 'HEAD', offline = false): Promise<string> {
  async function into(folder: string): Promise<Outcome> {
    const git = (...args: string[]): Promise<Outcome> =>
      run(requireProgram('git'), ['-C', folder, ...args], GIT_ENV);
    await git('init', '--quiet');
    const fetch = await git('fetch', '--quiet', '--depth=1', '--', url, ref);
    return fetch.succeeded ? git('checkout', '--quiet', 'FETCH_HEAD') : fetch;
  }
  return fetched({ address: url, version: ref, into }, offline);
}

/** Whether a path lies in a download, and so is none of the user's files. */
export function isFetched(path: string): boolean {
  return /[\\/]keelson[\\/]fetched[\\/]v\d+[\\/][0-9a-f]{64}([\\/]|$)/.test(path);
}

export function withoutPassword(text: string): string {
  return text.replace(/(\w:\/\/)[^/@\s]+@/g, '$1');
}

function fetchedFolder(): string {
  try {
    return cacheFolder('fetched');
  } catch (cause) {
    const next = 'Set XDG_CACHE_HOME to a folder that you may write to.';
    throw new NotAvailable(`The cache cannot be used: ${messageOf(cause)}.`, {
      code: 'source/no-cache',
      next,
    });
  }
}

async function fill(folder: string, { address, into }: Download): Promise<void> {
  const draft = mkdtempSync(`${folder}-`);
  try {
    const { succeeded, stderr } = await into(draft);
    if (!succeeded) {
      throw new NotAvailable(withoutPassword(`${address} could not be fetched: ${stderr}`), {
        code: 'source/unreachable',
        next: 'Check the address, the version and your credentials.',
      });
    }
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } catch (error) {
    // Another run may have put its own copy there in the meantime.
    if (error instanceof NotAvailable || !statSync(folder, { throwIfNoEntry: false })) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
