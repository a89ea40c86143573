import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readLocation } from '../location.js';
import { parseStream } from './internal/yaml-reader.js';
import { writeStream } from './internal/yaml-writer.js';
import type { Untyped } from './untyped.js';

/** Reads and writes streams of YAML 1.1 documents. */
export class Yaml {
  static stringify(...docs: Untyped[]): string {
    return writeStream(docs);
  }

  /** @deprecated Use `stringify`. */
  static formatObjects(docs: Untyped[]): string {
    return writeStream(docs);
  }

  static save(filePath: string, docs: Untyped[]): void {
    writeFileSync(filePath, writeStream(docs));
  }

  /** Saves the documents in a new temporary file, and returns its path. */
  static tmp(docs: Untyped[]): string {
    const filePath = join(mkdtempSync(join(tmpdir(), 'keelson-')), 'temp.yaml');
    Yaml.save(filePath, docs);
    return filePath;
  }

  /** The non-empty documents of a file or an HTTP(S) URL. */
  static load(urlOrFile: string): Untyped[] {
    return parseStream(readLocation(urlOrFile), urlOrFile);
  }

  private constructor() {}
}
