import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { suggestion } from '../core/suggest.ts';
import { packagePath } from '../package.ts';
import { MAIN_FILES } from '../spec/load.ts';
import { CommandError, defineCommand, UsageError } from './command.ts';
import { FILE_OPTIONS, fileChoices } from './file-options.ts';
import { STARTER } from './starter.ts';

const SCHEMA_FILE = 'ninefold.schema.json';
const SCHEMA_COMMENT = `# yaml-language-server: $schema=./${SCHEMA_FILE}\n`;

type Files = Map<string, string | Buffer>;

export const command = defineCommand({
  operands: ['DIR'],
  options: {
    example: { value: 'NAME', help: `Start from an example: ${exampleNames().join(', ')}` },
    from: { value: 'FILE', help: 'Start from a CSV or XLSX file, with its rows as records' },
    ...FILE_OPTIONS,
  },
  async run([folder], { example, from, ...options }) {
    if (from && example) throw new UsageError('Give --from or --example, not both.');
    const [stray] = from ? [] : Object.keys(options);
    if (stray) throw new UsageError(`--${stray} goes with --from.`);
    const sheet = from
      ? await (await import('./init-from.ts')).fromSpreadsheet(from, fileChoices(options))
      : undefined;
    const files: Files =
      sheet?.files ?? (example ? exampleFiles(example) : new Map([['app.yaml', STARTER]]));
    const main = files
      .get('app.yaml')
      ?.toString()
      .replace(/^# yaml-language-server:.*\n/, '');
    if (main) files.set('app.yaml', SCHEMA_COMMENT + main);
    const notes = [...write(folder, files), ...((await sheet?.load(folder)) ?? [])];
    const shown = /^[\w./-]+$/.test(folder) ? folder : JSON.stringify(folder);
    console.log([`Started an application in ${folder}.`, ...notes].join('\n'));
    console.log(`Run it with: ninefold dev ${shown}`);
    return 0 as const;
  },
});

function exampleNames(): string[] {
  return readdirSync(packagePath('examples'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
}

function exampleFiles(name: string): Files {
  const names = exampleNames();
  if (!names.includes(name)) {
    throw new UsageError(`There is no example \`${name}\`. ${suggestion(name, names)}`);
  }
  const root = packagePath(`examples/${name}`);
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
    // Running an example in place leaves its database in .ninefold.
    (path) => !path.startsWith('.') && lstatSync(join(root, path)).isFile(),
  );
  return new Map(paths.map((path) => [path, readFileSync(join(root, path))]));
}

/** Writes nothing if anything is in the way. Gives notes on what was left as it is. */
function write(folder: string, files: Files): string[] {
  const exists = (path: string) => existsSync(join(folder, path));
  const inTheWay = [...MAIN_FILES, ...files.keys()].find(exists);
  if (inTheWay) {
    throw new CommandError(`${join(folder, inTheWay)} exists already. Nothing was written.`);
  }
  const notes: string[] = [];
  try {
    if (!exists(SCHEMA_FILE)) files.set(SCHEMA_FILE, readFileSync(packagePath('schema.json')));
    if (!exists('.gitignore')) files.set('.gitignore', '.ninefold\n');
    else if (!readFileSync(join(folder, '.gitignore'), 'utf8').includes('.ninefold')) {
      notes.push('Add .ninefold to your .gitignore: it will hold the database.');
    }
    for (const path of files.keys()) mkdirSync(dirname(join(folder, path)), { recursive: true });
    for (const [path, content] of files) writeFileSync(join(folder, path), content, { flag: 'wx' });
  } catch (error) {
    throw new CommandError(`Cannot write to ${folder}: ${(error as Error).message}`);
  }
  return notes;
}
