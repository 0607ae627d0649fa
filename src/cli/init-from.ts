import { basename, join } from 'node:path';
import type { FileChoices } from '../core/api/transfer.ts';
import { contextOf } from '../engine/context.ts';
import { personByEmail } from '../engine/people.ts';
import { DevData } from '../server/dev-data.ts';
import { importFile } from '../transfer/import/import.ts';
import { inFile } from '../transfer/import/source.ts';
import { counted, notesOn, refusalInWords } from '../transfer/import/words.ts';
import { type Inferred, inferFrom } from '../transfer/infer/infer.ts';
import { DEMO, OWNER_EMAIL, specificationOf } from '../transfer/infer/specification.ts';
import { CommandError } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { withProgress } from './file-options.ts';
import { explained } from './running.ts';

/** Puts the rows into the database of `ninefold dev`, and gives what there is to say about it. */
async function load(folder: string, path: string, choices: FileChoices, { entities }: Inferred) {
  const loaded = loadOrFail(folder);
  const data = new DevData(loaded.folder);
  const notes: string[] = [];
  try {
    const { app, outcome } = await data.open(loaded.model);
    if (!app || outcome === 'refused') {
      throw new CommandError(
        `The specification is written, but ${data.home} holds other data, which was left as it is. Run \`ninefold dev\`, start over, and import the file in the browser.`,
      );
    }
    const context = contextOf(
      app,
      (await personByEmail(contextOf(app, 'system'), OWNER_EMAIL)) ?? 'visitor',
    );
    for (const { name, sheet, fields } of entities) {
      const columns = Object.fromEntries(fields.map((field) => [field.column, field.name]));
      const file = { ...choices, path, name: basename(path), sheet, columns };
      const report = await withProgress((onProgress) =>
        importFile(context, { into: name, file, onProgress }),
      );
      if (report.outcome === 'refused') {
        const again = `ninefold import ${folder} ${name} ${path} --as ${OWNER_EMAIL} --database ${join(folder, '.ninefold', 'dev.db')}`;
        const help = `The specification is written. Mend the rows, and import them in the browser or with: ${again}`;
        throw new CommandError([...notes, ...refusalInWords(report), help].join('\n'));
      }
      notes.push(...report.files.flatMap((it) => notesOn({ ...it, sheets: [] })));
      notes.push(
        `${name}: ${counted(fields.length, 'field')}, ${counted(report.records, 'record')}.`,
      );
    }
    return notes;
  } finally {
    await data.close();
  }
}

export async function fromSpreadsheet(path: string, choices: FileChoices) {
  const inferred = await inferFrom(path, choices).catch(inFile(path)).catch(explained);
  return {
    files: new Map([
      ['app.yaml', specificationOf(inferred)],
      ['demo.yaml', DEMO],
    ]),
    load: (folder: string) => load(folder, path, choices, inferred).catch(explained),
  };
}
