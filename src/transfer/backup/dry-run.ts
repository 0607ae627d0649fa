import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Model } from '../../core/model/model.ts';
import type { Migration } from '../../engine/migration/migrate.ts';
import { databaseExists, inSnapshot, isInUse } from '../../store/migration/snapshot.ts';
import { readMeta, revisionOf } from '../../store/schema/install.ts';
import { writeBackup } from './backup.ts';
import { restoreBackup } from './restore.ts';

/**
 * Finds a place for a dry run. One takes the locks of a real migration, so while a server is
 * running it gets a private copy of the data, less the bytes of the files.
 */
export async function dryRunMigration(
  model: Model,
  location: string,
  dryRunAt: (location: string) => Promise<Migration>,
): Promise<Migration> {
  const meta = databaseExists(location) ? await inSnapshot(location, readMeta) : undefined;
  if (!meta) return dryRunAt(':memory:');
  if (meta.revision === revisionOf(model) || !(await isInUse(location))) return dryRunAt(location);
  const folder = await mkdtemp(join(tmpdir(), 'ninefold-'));
  try {
    const [file, copy] = [join(folder, 'copy.backup'), join(folder, 'copy.db')];
    await inSnapshot(location, (reader) => writeBackup(reader, file, { withBytes: false }));
    await restoreBackup(model, file, copy);
    return await dryRunAt(copy);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
