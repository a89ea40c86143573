import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

export function writeNotices(bundledFiles: readonly string[]): void {
  writeFileSync('lib/THIRD-PARTY-NOTICES.txt', noticesOf(bundledFiles));
}

/** Collects the licences of the bundled packages, which require us to distribute them. */
export function noticesOf(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  const notices = [...folders].filter((folder) => !folder.includes(':')).map(noticeOf);
  return notices.sort().join(`\n${'='.repeat(80)}\n\n`);
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file) && !/\.[cm]?js$/.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return `${[`${name} ${version} (${license})`, ...texts].join('\n\n')}\n`;
}
