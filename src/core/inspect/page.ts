import { readFile } from 'node:fs/promises';
import type { Level } from '../graph/views/view.js';
import { stringifyJson, unicodeEscape } from '../objects/json.js';
import { packagePath } from '../objects/package.js';
import type { PageData } from './page-data.js';

const DATA_SLOT = '<script id="data" type="application/json">';

/** What a saved page holds: the graph of each environment, and where the page opens. */
export interface SavedPage {
  graphs: PageData[];
  level?: Level;
  root?: string;
}

/** The web page with no data in it, which then asks the server that it came from. */
export function readPage(): Promise<string> {
  return readFile(packagePath('lib', 'web', 'index.html'), 'utf8');
}

/** The web page as one file that needs no server. */
export async function toHtml(saved: SavedPage): Promise<string> {
  // With no `<`, no text can end the element. In ASCII, it passes through any terminal or encoding whole.
  const json = stringifyJson(saved).replace(/[<\u007f-\uffff]/g, unicodeEscape);
  return (await readPage()).replace(DATA_SLOT, () => DATA_SLOT + json);
}
