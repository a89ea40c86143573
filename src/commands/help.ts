import { Args, Command, Help } from '@oclif/core';

export default class HelpCommand extends Command {
  static override summary = 'Show the help of a command.';
  static override examples = ['<%= config.bin %> help graph check'];
  static override args = {
    command: Args.string({ description: 'The command. Default: list them all.', ignoreStdin: true }),
  };
  static override strict = false;

  async run(): Promise<void> {
    const { argv } = await this.parse(HelpCommand);
    await new Help(this.config).showHelp(argv.map(String));
  }
}
