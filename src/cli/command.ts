import { parseArgs } from 'node:util';
import { closest } from '../core/suggest.ts';

/** 0: fine. 1: the specification, a test or the data is at fault. 2: wrong usage. */
export type ExitCode = 0 | 1 | 2;

/** The command line was wrong. Printed without a stack, with exit status 2. */
export class UsageError extends Error {}

/** The command could not do its work, for a reason that the user can act on. Exit status 1. */
export class CommandError extends Error {}

export interface Option {
  /** What the value is called in the help, as `N` in `--port N`. A flag has none. */
  value?: string;
  multiple?: true;
  required?: true;
  help: string;
}

type OptionValue<Own> = Own extends { multiple: true }
  ? string[]
  : Own extends { value: string }
    ? string
    : boolean;

type OptionValues<Options> = { [Name in keyof Options]?: OptionValue<Options[Name]> } & {
  [Name in keyof Options as Options[Name] extends { required: true } ? Name : never]: string;
};

/** `SPEC` is required, `[FILE]` is optional, and `[FILE...]` takes the rest. */
type OperandValues<Names extends readonly string[]> = [
  ...{ [At in keyof Names]: Names[At] extends `[${string}` ? string | undefined : string },
  ...string[],
];

export interface Command {
  operands: readonly string[];
  options: Record<string, Option>;
  run(args: string[]): ExitCode | Promise<ExitCode>;
}

export function defineCommand<
  const Operands extends readonly string[],
  const Options extends Record<string, Option>,
>(definition: {
  operands: Operands;
  options: Options;
  run(
    operands: OperandValues<Operands>,
    options: OptionValues<Options>,
  ): ExitCode | Promise<ExitCode>;
}): Command {
  const { operands, options, run } = definition;
  return {
    operands,
    options,
    run(args) {
      const { positionals, values } = parseOptions(args, options);
      checkOperands(positionals, operands);
      for (const [name, { required }] of Object.entries(options))
        if (required && values[name] === undefined) throw new UsageError(`--${name} is missing.`);
      return run(positionals as OperandValues<Operands>, values as OptionValues<Options>);
    },
  };
}

function parseOptions(args: string[], known: Record<string, Option>) {
  const options = Object.fromEntries(
    Object.entries(known).map(([name, { value, multiple = false }]) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), multiple },
    ]),
  );
  const parsed = parseArgs({ args, options, allowPositionals: true, strict: false, tokens: true });
  for (const token of parsed.tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(known, name)) {
      const near = closest(name, Object.keys(known));
      throw new UsageError(
        `There is no option ${rawName}.${near ? ` Did you mean --${near}?` : ''}`,
      );
    }
    const wanted = known[name]?.value;
    if (wanted && (!value || (!inlineValue && value.startsWith('--')))) {
      throw new UsageError(`${rawName} needs a value: ${rawName} ${wanted}.`);
    }
    if (!wanted && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
  }
  return parsed;
}

function checkOperands(given: string[], names: readonly string[]): void {
  const missing = names.find((name, index) => !name.startsWith('[') && !given[index]);
  if (missing) throw new UsageError(`${missing} is missing.`);
  const extra = given[names.length];
  if (extra !== undefined && !names.at(-1)?.includes('...')) {
    throw new UsageError(`\`${extra}\` is one argument too many.`);
  }
}
