import { KeelsonCommand } from './command.js';
import { writeOutput } from './output-file.js';

/** The base of the devfile commands whose result is one document. */
export abstract class DocumentCommand extends KeelsonCommand {
  /** Prints the document, or writes it where `-o` says. */
  protected async emit(output: string | undefined, render: () => string): Promise<void> {
    if (output === undefined) this.print(render);
    else await writeOutput(output, render());
  }
}
