import { at } from '../../devfile/places.js';
import type { ContainerComponent } from '../../devfile/render/plan.js';
import { joinWords, quote } from '../../devfile/report.js';
import { KeelsonError, WorkError } from '../../objects/errors.js';
import { type Container, ExecFailure } from './container.js';

/** Throws unless the container has a shell and these programs. `purpose` is as in "copy the sources". */
export async function requirePrograms(
  container: Container,
  component: ContainerComponent,
  { programs, purpose }: { programs: readonly string[]; purpose: string },
  signal: AbortSignal,
): Promise<void> {
  const lacking = (names: readonly string[], detail = ''): WorkError => {
    const subject = `The image ${quote(component.container.image)} of the container ${quote(component.name)}`;
    return new WorkError(
      `${subject} has no ${joinWords(names, 'or')}, which it takes to ${purpose}.${detail}`,
      {
        code: 'dev/missing-program',
        at: at(component.container, 'image'),
        next: 'Develop in an image that has a shell and the usual tools, such as one based on Debian, Alpine or UBI.',
      },
    );
  };
  const script = `for name in ${programs.join(' ')}; do command -v $name >/dev/null || echo $name; done`;
  const output = await container.shell('look for programs', script, signal).catch((error: unknown) => {
    // Runtimes differ: for a missing program, some fail the call and some give an exit code.
    const didNotStart =
      error instanceof ExecFailure || (error instanceof KeelsonError && error.code === 'dev/script');
    throw didNotStart ? lacking(['working `sh`'], `\n${error.message}`) : error;
  });
  const missing = output.split('\n').filter(Boolean);
  if (missing.length > 0) throw lacking(missing.map((name) => `\`${name}\``));
}
