import { counted } from '../engine/migration/plan.ts';
import { databaseLocation } from '../server/application.ts';
import { type Restored, restoreBackup } from '../transfer/backup/restore.ts';
import { defineCommand } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { DATABASE_OPTION, explained } from './running.ts';

function describe({ records, files, createdAt, pendingDeliveries, isCurrent }: Restored): string {
  return [
    `Restored ${counted(records, 'record')} and ${counted(files, 'file')} as of ${createdAt}.`,
    `Deliveries are paused, with ${pendingDeliveries} pending, since the original may have sent them. Resume them on the Deliveries screen, or with \`ninefold deliveries resume\`.`,
    ...(isCurrent
      ? []
      : [
          'The backup holds another specification. `ninefold migrate --dry-run` shows the changes.',
        ]),
  ].join('\n');
}

export const command = defineCommand({
  operands: ['SPEC', 'FILE'],
  options: {
    database: DATABASE_OPTION,
    json: { help: 'Print { createdAt, records, files, pendingDeliveries, isCurrent }' },
  },
  async run([path, file], { database, json }) {
    const { model, folder } = loadOrFail(path);
    const location = databaseLocation(folder, database, process.env);
    const restored = await restoreBackup(model, file, location).catch(explained);
    console.log(json ? JSON.stringify(restored) : describe(restored));
    return 0 as const;
  },
});
