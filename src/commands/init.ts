import { Args, Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { outputFlag } from '../cli/flags.js';
import { initProject, STARTERS } from '../core/synth/init.js';
import { printNote } from '../ui/output.js';
import { printable } from '../ui/text.js';

export default class Init extends KeelsonCommand {
  static override summary = 'Write a starter project.';
  static override description =
    'The starter is a small web service that passes `synth` and `graph check` with nothing installed. ' +
    'If one of its files exists, nothing is written.';
  static override examples = ['<%= config.bin %> init', '<%= config.bin %> init appfile -o shop'];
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
  };

  async run(): Promise<{ name: string; files: string[] }> {
    const { args, flags } = await this.parse(Init);
    const folder = flags.output ?? '.';
    const project = initProject({ starter: args.starter, cwd: process.cwd(), folder, name: flags.name });
    this.print(() => project.files.map(printable).join('\n'));
    const where = flags.output ? ` in ${printable(folder)}` : '';
    if (!this.jsonEnabled())
      printNote(`Next, run \`keelson synth\`, \`keelson graph\` or \`keelson up\`${where}.`);
    return project;
  }
}
