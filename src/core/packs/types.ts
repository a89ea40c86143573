import type { GroupKind } from '../graph/types.js';
import type { Problem } from '../objects/errors.js';

/** Whom the user trusts to publish packs. */
export interface Trust {
  /** The file of a cosign public key. With one, every pulled pack must be signed. */
  key?: string;
  allowUnsigned?: boolean;
}

/** The files of one pack, in a folder or pulled into memory. */
export interface PackFiles {
  /** The name under which messages show one of its files. */
  nameOf(file: string): string;
  /** Undefined if the pack has no such file. */
  read(file: string): Promise<Buffer | undefined>;
}

/** One module of a pack, compiled. */
export interface Rule {
  /** `pack/module`. */
  name: string;
  /** The name under which messages show its source file. */
  file: string;
  /** An empty kind is every kind of the group; with an empty group as well, every object. */
  match: GroupKind;
  /** As OPA's compiler writes it: `kubeatlas/rules/shop/queue/derive`. */
  entrypoint: string;
  wasm: Uint8Array;
  /** The digest of the code and the entrypoint, which together decide the rule's results. */
  digest: string;
}

export interface Pack {
  /** The folder or `oci://` address, as the user gave it. */
  source: string;
  rules: Rule[];
  warnings: Problem[];
  /** Absolute paths of the local files that it is made from. */
  paths: string[];
}

/** The result of running one rule on one object. */
export type Outcome = { value: unknown } | { failure: string };
