import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { declarationsOf, FIRST_LINE } from '../analysis/declarations.ts';
import { CommandError, defineCommand } from './command.ts';
import { loadOrFail } from './diagnostics.ts';

const TSCONFIG = {
  compilerOptions: {
    target: 'es2023',
    module: 'preserve',
    jsx: 'react-jsx',
    strict: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  },
};

export const command = defineCommand({
  operands: ['SPEC'],
  options: {
    out: {
      value: 'FILE',
      help: 'Where to write them (default: ninefold.d.ts beside the specification)',
    },
  },
  run([path], { out }) {
    const { model, folder } = loadOrFail(path);
    const [target, settings] = [
      out ?? join(folder, 'ninefold.d.ts'),
      join(folder, 'tsconfig.json'),
    ];
    const files = new Map([[target, declarationsOf(model)]]);
    if (!out && !existsSync(settings))
      files.set(settings, `${JSON.stringify(TSCONFIG, null, 2)}\n`);
    try {
      if (existsSync(target) && !readFileSync(target, 'utf8').startsWith(FIRST_LINE))
        throw new CommandError(
          `${target} was not written by this command, so nothing was written. Choose another file with --out.`,
        );
      for (const [file, text] of files) writeFileSync(file, text);
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      throw new CommandError(`The types cannot be written to ${target}. ${error.message}.`);
    }
    console.log(['Wrote', ...[...files.keys()].map((file) => `  ${file}`)].join('\n'));
    return 0;
  },
});
