import { isDeepStrictEqual } from 'node:util';
import { KeelsonError } from '../objects/errors.js';
import { FileWatch } from '../sources/watch-files.js';
import type { ReportEvent } from './events.js';
import { openWorkspace, type Workspace, type WorkspaceOptions } from './workspace.js';

/** Keeps the workspace up to date with the devfile. A faulty devfile is reported, and changes nothing. */
export class DevfileWatch {
  #workspace: Workspace;
  #outdated = new AbortController();
  readonly #options: WorkspaceOptions;
  readonly #report: ReportEvent;

  constructor(workspace: Workspace, options: WorkspaceOptions, report: ReportEvent) {
    this.#workspace = workspace;
    // A new name would start a second app, and leave the first one behind.
    this.#options = { ...options, name: workspace.deployedApp.name };
    this.#report = report;
  }

  /** The workspace to run, and a signal that aborts once there is another. */
  get current(): { workspace: Workspace; outdated: AbortSignal } {
    return { workspace: this.#workspace, outdated: this.#outdated.signal };
  }

  replace(workspace: Workspace): void {
    const previous = this.#outdated;
    this.#workspace = workspace;
    this.#outdated = new AbortController();
    previous.abort();
  }

  /** Returns when `signal` aborts. */
  async follow(signal: AbortSignal): Promise<void> {
    const files = new FileWatch((problem) => this.#report({ type: 'warnings', problems: [problem] }));
    try {
      await files.cover(this.#workspace.inputs, Date.now());
      while (await files.nextChange(signal)) {
        const readTime = Date.now();
        await this.#reload();
        await files.cover(this.#workspace.inputs, readTime);
      }
    } finally {
      await files.close();
    }
  }

  async #reload(): Promise<void> {
    try {
      const workspace = await openWorkspace(this.#options);
      if (isDeepStrictEqual(workspace.devfile, this.#workspace.devfile)) return;
      this.#report({ type: 'note', message: 'The devfile has changed.' });
      this.#report({ type: 'warnings', problems: workspace.warnings });
      this.replace(workspace);
    } catch (error) {
      if (!(error instanceof KeelsonError)) throw error;
      this.#report({ type: 'warnings', problems: error.problems });
      this.#report({ type: 'note', message: 'The loop goes on with the previous devfile.' });
    }
  }
}
