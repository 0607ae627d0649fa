import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { inSnapshot } from '../../src/store/migration/snapshot.ts';
import { writeBackup } from '../../src/transfer/backup/backup.ts';
import { restoreBackup } from '../../src/transfer/backup/restore.ts';
import { ROOT } from '../support/available.js';
import { DATABASES } from '../support/databases.js';
import { randomness } from '../support/random.js';
import { fillRepairs, REPAIRS } from './repairs.js';
import { dump, emptyLocation, everything, folder, Live, schemaOf } from './support.js';

const CHANGED = REPAIRS.replaceAll('Job', 'Order')
  .replace('    number:', '    was: Job\n    number:')
  .replace(
    'visits: integer',
    'trips: { type: text, was: visits }\n      rate: { type: decimal, default: 1.5 }',
  )
  .replace('.sum()', '.sum() * 2')
  .replace('36500d', '36400d');

describe.each(DATABASES)('on $name', (kind) => {
  test.skipIf(kind.skip)(
    'a killed migration leaves the state before it or after it',
    async () => {
      const [live, path] = [await Live.start(kind, REPAIRS), folder()];
      const [spec, backup] = [join(path, 'app.yaml'), join(path, 'copy.backup')];
      await fillRepairs(live.app, Buffer.from([0, 1, 2]));
      writeFileSync(spec, CHANGED);
      async function killAfter(writes, location) {
        const script = join(ROOT, 'test/migration/killed-at.js');
        const child = spawn(
          process.execPath,
          ['--import', 'tsx', script, location, spec, writes, live.time],
          {
            cwd: ROOT,
            stdio: ['ignore', 'pipe', 'inherit'],
          },
        );
        const [output, [, signal]] = await Promise.all([text(child.stdout), once(child, 'close')]);
        expect(signal).toBe('SIGKILL');
        return Number(output);
      }

      const copy = await emptyLocation(kind);
      await inSnapshot(live.location, (reader) => writeBackup(reader, backup));
      await restoreBackup(live.app.model, backup, copy);
      await Live.start(kind, REPAIRS, copy);
      const writes = await killAfter(1e6, copy);
      const committed = await Live.start(kind, CHANGED, copy);
      expect(committed.outcome).toBe('current');

      const stateOf = ({ database }) => Promise.all([dump(database), schemaOf(database)]);
      const [before, random] = [await stateOf(live.app), randomness(5)];
      const points = process.env.EVERY_KILL
        ? random.times(writes, (index) => index + 1)
        : [...random.times(2, () => 1 + random.below(writes)), writes];
      for (const point of points) {
        await killAfter(point, live.location);
        expect(await stateOf(live.app), `after write ${point} of ${writes}`).toEqual(before);
      }
      await live.change(CHANGED);
      expect(await live.column('Order', 'total')).toEqual(['25.20', '0.00']);
      expect(await everything(live.app)).toEqual(await everything(committed.app));
    },
    process.env.EVERY_KILL ? 0 : undefined,
  );
});
