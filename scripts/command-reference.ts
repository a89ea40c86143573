import { readFileSync, writeFileSync } from 'node:fs';
import { type Command, Config, settings } from '@oclif/core';

const PAGE = 'docs/commands.md';
const INTRO = `# Command reference

Generated from the commands' help by \`npm run docs\`.

Results go to stdout and all else to stderr. With no terminal there is no prompt, animation or colour;
\`NO_COLOR\` turns colour off too. With \`--json\`, a failure prints \`{error: {code, message, at, next, problems}}\`.

| Exit code | Meaning |
|---|---|
| 0 | Done. |
| 1 | The work ran, and found problems or failed. |
| 2 | Wrong usage or unusable input. |
| 70 | A bug in Keelson: the only case with a stack trace. |`;

function typed(command: Command.Loadable): string {
  return `keelson ${command.id.replaceAll(':', ' ')}`;
}

function filledIn(text: string, command: Command.Loadable): string {
  return text
    .replaceAll('<%= config.bin %>', 'keelson')
    .replaceAll('<%= command.id %>', command.id.replaceAll(':', ' '));
}

function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`;
  return [line(heading), `|${'---|'.repeat(heading.length)}`, ...rows.map(line)].join('\n');
}

function flagRow(flag: Command.Flag.Cached): string[] {
  const long = flag.type === 'boolean' && flag.allowNo ? `--[no-]${flag.name}` : `--${flag.name}`;
  const names = flag.char ? `-${flag.char}, ${long}` : long;
  const meaning = flag.summary ?? flag.description ?? '';
  if (flag.type === 'boolean') return [`\`${names}\``, meaning];
  const value = flag.options?.join('|') ?? flag.helpValue ?? 'VALUE';
  const notes = [
    flag.multiple ? 'Repeatable.' : '',
    flag.default === undefined ? '' : `Default: \`${flag.default}\`.`,
  ];
  return [`\`${names} ${value}\``, [meaning, ...notes].join(' ').replace(/ +/g, ' ').trim()];
}

function argumentRow(argument: Command.Arg.Cached): string[] {
  const name = argument.options?.join('|') ?? argument.name.toUpperCase();
  return [argument.required ? `\`${name}\`` : `\`[${name}]\``, argument.description ?? ''];
}

function exampleLines(example: Command.Example): string {
  return typeof example === 'string' ? example : `# ${example.description}\n${example.command}`;
}

function section(command: Command.Loadable): string {
  const flags = Object.values(command.flags).filter((flag) => !flag.hidden);
  const rows = [...Object.values(command.args).map(argumentRow), ...flags.map(flagRow)];
  const examples = (command.examples ?? []).map(exampleLines).join('\n');
  const parts = [
    `## ${typed(command)}`,
    command.summary,
    command.description,
    `\`\`\`sh\n${examples.replace(/^\$ /gm, '')}\n\`\`\``,
    table(['Argument or flag', 'Meaning'], rows),
  ];
  return filledIn(parts.filter(Boolean).join('\n\n'), command);
}

function indexRow(command: Command.Loadable): string[] {
  const link = `[${typed(command)}](#${typed(command).replaceAll(' ', '-')})`;
  return [link, command.summary ?? command.description ?? ''];
}

settings.enableAutoTranspile = false;
const config = await Config.load({ root: process.cwd(), userPlugins: false, devPlugins: false });
const commands = config.commands.filter(({ hidden }) => !hidden).sort((a, b) => a.id.localeCompare(b.id));
const index = table(['Command', 'Does'], commands.map(indexRow));
const page = `${[INTRO, index, ...commands.map(section)].join('\n\n')}\n`;

if (!process.argv.includes('--check')) {
  writeFileSync(PAGE, page);
} else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error(`${PAGE} differs from the commands' help. Run \`npm run build && npm run docs\`.`);
  process.exitCode = 1;
}
