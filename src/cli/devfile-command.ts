import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { printNote } from '../ui/output.js';
import { printable } from '../ui/text.js';
import { KeelsonCommand } from './command.js';

/** The base of the devfile commands whose result is one document. */
export abstract class DocumentCommand extends KeelsonCommand {
  /** Prints the document, or writes it where `-o` says. */
  protected emit(output: string | undefined, render: () => string): void {
    if (output === undefined) {
      this.print(render);
      return;
    }
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(output, render());
    printNote(`Wrote ${printable(output)}.`);
  }
}
