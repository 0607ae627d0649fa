import { resumeDeliveries } from '../engine/calls/pause.ts';
import { openDatabase } from '../store/open.ts';
import { readMeta } from '../store/schema/install.ts';
import { existingDatabase } from './backup.ts';
import { CommandError, defineCommand } from './command.ts';
import { DATABASE_OPTION, explained } from './running.ts';

export const command = defineCommand({
  operands: ['SPEC'],
  options: { database: DATABASE_OPTION },
  async run([path], { database: given }) {
    const database = await openDatabase(existingDatabase(path, given)).catch(explained);
    try {
      if (!(await readMeta(database)))
        throw new CommandError('This database holds no application.');
      const werePaused = await resumeDeliveries(database);
      console.log(werePaused ? 'Deliveries are resumed.' : 'Deliveries were not paused.');
      return 0 as const;
    } catch (error) {
      return explained(error);
    } finally {
      await database.close();
    }
  },
});
