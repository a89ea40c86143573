import { type DownloadOptions, download, type RequestOptions } from '../../objects/download.js';
import { DEVFILE_LIMITS } from '../limits.js';
import type { Text } from './documents.js';

export const DOWNLOAD_OPTIONS: DownloadOptions = {
  codes: { badUrl: 'devfile/invalid-uri', unreachable: 'devfile/unreachable' },
  seconds: DEVFILE_LIMITS.requestSeconds,
  maxBytes: DEVFILE_LIMITS.fileBytes,
};

/** Downloads a file that a devfile refers to, within the limits for devfiles. */
export async function downloadText(url: string, request?: RequestOptions): Promise<Text> {
  const downloaded = await download(url, { ...DOWNLOAD_OPTIONS, ...request });
  // After a redirect, relative URIs are resolved against the final address.
  return { text: downloaded.text, name: url, location: { kind: 'url', url: downloaded.url } };
}
