import type { Command, Option } from './command.ts';
import { COMMANDS, type CommandEntry } from './commands.ts';

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

export function overview(): string {
  return `Ninefold checks a nine-point specification and runs it as a web application.

Usage: ninefold COMMAND [ARGUMENTS]

${columns(COMMANDS.map(({ name, summary }) => [name, summary]))}

\`ninefold COMMAND --help\` explains a command, and \`ninefold --version\` names the release.`;
}

const spelt = (name: string, { value }: Option) => (value ? `--${name} ${value}` : `--${name}`);

function optionRows({ options }: Command): [string, string][] {
  return Object.entries(options).map(([name, option]) => [spelt(name, option), option.help]);
}

export function usage({ name }: CommandEntry, command: Command): string {
  const options = Object.entries(command.options).map(([key, option]) =>
    option.required ? spelt(key, option) : `[${spelt(key, option)}]${option.multiple ? '...' : ''}`,
  );
  return ['Usage: ninefold', name, ...command.operands, ...options].join(' ');
}

export function commandHelp(entry: CommandEntry, command: Command): string {
  const parts = [`${entry.summary}.`, usage(entry, command), columns(optionRows(command))];
  if (command.operands.includes('SPEC')) parts.push("SPEC is an application's folder or file.");
  return parts.filter(Boolean).join('\n\n');
}
