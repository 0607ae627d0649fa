import { counted } from '../engine/migration/plan.ts';
import { loadSpecification } from '../spec/load.ts';
import { inSnapshot } from '../store/migration/snapshot.ts';
import { writeBackup } from '../transfer/backup/backup.ts';
import { defineCommand } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { DATABASE_OPTION, existingLocation, explained } from './running.ts';

/** SPEC only says where the database is, so a specification that is being edited is no obstacle. */
export function existingDatabase(path: string, given: string | undefined): string {
  const { folder, diagnostics } = loadSpecification(path);
  if (diagnostics.some(({ code, excerpt }) => code === 'file-not-found' && !excerpt))
    loadOrFail(path);
  return existingLocation(folder, given);
}

export const command = defineCommand({
  operands: ['SPEC', 'FILE'],
  options: {
    database: DATABASE_OPTION,
    json: { help: 'Print { file, createdAt, records, files }' },
  },
  async run([path, file], { database, json }) {
    const location = existingDatabase(path, database);
    const contents = await inSnapshot(location, (reader) => writeBackup(reader, file)).catch(
      explained,
    );
    const what = `${counted(contents.records, 'record')} and ${counted(contents.files, 'file')}`;
    console.log(json ? JSON.stringify({ file, ...contents }) : `Backed up ${what} to ${file}.`);
    return 0 as const;
  },
});
