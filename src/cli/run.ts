import { closest } from '../core/suggest.ts';
import { packageVersion } from '../package.ts';
import { CommandError, type ExitCode, UsageError } from './command.ts';
import { COMMANDS } from './commands.ts';
import { commandHelp, overview, usage } from './help.ts';

const HELP = ['help', '--help', '-h'];

export async function run(args: string[]): Promise<ExitCode> {
  const [first, ...rest] = args;
  if (first === undefined) return fail(2, overview());
  if (first === '--version' || first === '-v') return succeed(packageVersion());
  if (HELP.includes(first)) {
    return rest.every((arg) => HELP.includes(arg)) ? succeed(overview()) : run([...rest, '--help']);
  }
  const entry = COMMANDS.find(({ name }) => name.split(' ').every((word, at) => args[at] === word));
  if (!entry) return fail(2, unknownCommand(first));

  const { command } = await entry.load();
  const own = args.slice(entry.name.split(' ').length);
  if (own.includes('--help') || own.includes('-h')) return succeed(commandHelp(entry, command));
  try {
    return await command.run(own);
  } catch (error) {
    if (error instanceof UsageError) return fail(2, `${error.message}\n${usage(entry, command)}`);
    if (error instanceof CommandError) return fail(1, error.message);
    throw error;
  }
}

function unknownCommand(word: string): string {
  const names = COMMANDS.map(({ name }) => name);
  const near = names.find((name) => name.startsWith(`${word} `)) ?? closest(word, names);
  const help = near ? `Did you mean \`ninefold ${near}\`?` : '`ninefold --help` lists them.';
  return `There is no command \`${word}\`. ${help}`;
}

function succeed(text: string): ExitCode {
  console.log(text);
  return 0;
}

function fail(code: ExitCode, text: string): ExitCode {
  console.error(text);
  return code;
}
