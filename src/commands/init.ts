import { Args, Flags, type Interfaces } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { outputFlag, registryToken } from '../cli/flags.js';
import type { Stack } from '../core/dev/stack/stack.js';
import { UserError } from '../core/objects/errors.js';
import { builtInStarter, projectName, STARTERS, writeProject } from '../core/synth/init.js';
import { printNote } from '../ui/output.js';
import { printable } from '../ui/text.js';

export default class Init extends KeelsonCommand {
  static override summary = 'Write a starter project.';
  static override description =
    'The starter is a small web service that passes `synth` and `graph check` with nothing installed. ' +
    'If one of its files exists, nothing is written.';
  static override examples = [
    '<%= config.bin %> init',
    '<%= config.bin %> init appfile -o shop',
    '<%= config.bin %> init devfile --registry https://registry.devfile.io --stack nodejs --starter-project nodejs-starter',
  ];
  static override args = {
    starter: Args.option({ options: STARTERS })({
      description: 'TypeScript constructs, an OAM Appfile or a devfile.',
      default: 'constructs',
      ignoreStdin: true,
    }),
  };
  static override flags = {
    output: { ...outputFlag, summary: 'Folder to write to. Default: this one.' },
    name: Flags.string({ summary: "The app's name. Default: the folder's.", helpValue: 'NAME' }),
    stack: Flags.string({
      summary: "Start from this stack of a devfile registry, instead of Keelson's own devfile.",
      helpValue: 'ID[:VERSION]',
      helpGroup: 'DEVFILE',
      dependsOn: ['registry'],
    }),
    registry: Flags.string({
      summary: 'The registry that has the stack. A private one gets the token in $KEELSON_REGISTRY_TOKEN.',
      helpValue: 'URL',
      helpGroup: 'DEVFILE',
      dependsOn: ['stack'],
    }),
    'starter-project': Flags.string({
      summary: "Also write the sources of this one of the stack's starter projects.",
      helpValue: 'NAME',
      helpGroup: 'DEVFILE',
      dependsOn: ['stack'],
    }),
  };

  async run(): Promise<{ name: string; files: string[] }> {
    const { args, flags } = await this.parse(Init);
    const place = { cwd: process.cwd(), folder: flags.output ?? '.' };
    const name = projectName(flags.name, place);
    const stack = await stackOf(args.starter, name, flags);
    const files = writeProject(stack?.files ?? builtInStarter(args.starter, name), place);
    this.print(() => files.map(printable).join('\n'));
    if (this.jsonEnabled()) return { name, files };

    if (stack?.starterProjects.length && !flags['starter-project']) {
      printNote(
        printable(`No sources were written. --starter-project takes: ${stack.starterProjects.join(', ')}.`),
      );
    }
    const commands = stack ? '`keelson dev`' : '`keelson synth`, `keelson graph` or `keelson up`';
    printNote(`Next, run ${commands}${flags.output ? ` in ${printable(place.folder)}` : ''}.`);
    return { name, files };
  }
}

async function stackOf(
  starter: string,
  name: string,
  flags: Interfaces.InferredFlags<typeof Init.flags>,
): Promise<Stack | undefined> {
  const { stack, registry, 'starter-project': starterProject } = flags;
  if (stack === undefined || registry === undefined) return undefined;
  if (starter !== 'devfile') {
    throw new UserError(`--stack gives a devfile, and the starter is "${starter}".`, {
      code: 'usage',
      next: 'Run `keelson init devfile --stack …`.',
    });
  }
  const { fetchStack } = await import('../core/dev/stack/stack.js');
  return fetchStack(name, { stack, registry, starterProject, registryToken: registryToken() });
}
