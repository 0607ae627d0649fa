import { rmSync, unwatchFile, watchFile } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Model } from '../core/model/model.ts';
import type { App } from '../engine/context.ts';
import { describeChanges, MigrationRefused } from '../engine/migration/plan.ts';
import { openApp } from '../engine/open.ts';
import { demoFile, playDemo } from '../scenarios/demo.ts';
import { type LoadResult, loadSources, loadSpecification } from '../spec/load.ts';
import { type Database, DatabaseFault } from '../store/database.ts';
import { inSnapshot } from '../store/migration/snapshot.ts';
import { openDatabase } from '../store/open.ts';
import { readMeta, writeMeta } from '../store/schema/install.ts';
import { digest } from '../store/schema/names.ts';
import { writeBackup } from '../transfer/backup/backup.ts';
import { logError } from './log.ts';
import { type RunningServer, startServer } from './server.ts';
import type { Site } from './site.ts';

/** Polling survives editors that save by renaming, and files that do not exist yet. */
const WATCH_EVERY_MS = 200;

export interface DevReport {
  folder: string;
  diagnostics: Diagnostic[];
  /** `kept`: the save is broken and the last good version runs. `reset`: the demo was played anew. */
  outcome: 'loaded' | 'reset' | 'kept';
  /** What was migrated, or why the data had to start over. */
  plan?: string;
}

interface Opened extends Omit<DevReport, 'folder'> {
  app: App;
}

/** Keeps the data for as long as it can be migrated without loss and the demo is the same. */
export async function openForDev(
  model: Model,
  folder: string,
  current?: Database,
): Promise<Opened> {
  const file = join(folder, '.ninefold', 'dev.db');
  const demo = digest(await readFile(demoFile(folder), 'utf8').catch(() => ''));
  const options = { sendsMail: true };
  const kept = current ?? (await openDatabase(file));
  let plan: string | undefined;
  try {
    if ((await readMeta(kept))?.demo === demo) {
      const app = await openApp(model, kept, options, (changes) => {
        plan = describeChanges(changes);
      });
      return { app, diagnostics: [], outcome: 'loaded', plan };
    }
  } catch (error) {
    if (!(error instanceof DatabaseFault)) throw error;
    plan = error.message;
    if (error instanceof MigrationRefused) {
      const backup = join(folder, '.ninefold', 'before-reset.backup');
      await inSnapshot(file, (reader) => writeBackup(reader, backup));
      plan = `${describeChanges(error.changes)}\n\nThe data as it was is in ${backup}.`;
    }
  }
  await kept.close();
  for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
  const database = await openDatabase(file);
  const diagnostics = await playDemo(model, database, folder);
  const app = await openApp(model, database, options);
  if (diagnostics.length === 0)
    await database.transaction((transaction) => writeMeta(transaction, { demo }));
  return { app, diagnostics, outcome: 'reset', plan };
}

/** What runs until a specification that starts out broken is mended. It leaves the data alone. */
async function openBlank(path: string): Promise<Opened> {
  const model = loadSources([{ path: `${basename(path)}.yaml`, text: 'ninefold: 1\n' }])
    .model as Model;
  return {
    app: await openApp(model, await openDatabase(':memory:')),
    diagnostics: [],
    outcome: 'kept',
  };
}

/** Serves a specification on loopback, and takes up every save of its files. */
export async function startDev(
  path: string,
  port: number,
  report: (report: DevReport) => void,
): Promise<Pick<RunningServer, 'url' | 'close'>> {
  let loaded: LoadResult = loadSpecification(path);
  const { folder } = loaded;
  const first = await (loaded.model ? openForDev(loaded.model, folder) : openBlank(path));
  let isBlank = !loaded.model;
  const dev = {
    points: loaded.points,
    diagnostics: [...loaded.diagnostics, ...first.diagnostics],
    generation: Date.now(),
    ready: Promise.resolve(),
  };
  const site: Site = {
    app: first.app,
    folder,
    dev,
    env: { ...process.env, PUBLIC_URL: undefined, TRUSTED_PROXIES: undefined },
  };
  const server = await startServer(site, { port }).catch(async (error) => {
    await site.app.database.close();
    throw error;
  });

  async function takeUpSave(): Promise<void> {
    loaded = loadSpecification(path);
    const { model } = loaded;
    let opened: Opened | undefined;
    if (model) {
      await server.replace(async () => {
        if (isBlank) await site.app.database.close();
        opened = await openForDev(model, folder, isBlank ? undefined : site.app.database);
        isBlank = false;
        return opened.app;
      });
      Object.assign(dev, { points: loaded.points, generation: dev.generation + 1 });
    }
    dev.diagnostics = [...loaded.diagnostics, ...(opened?.diagnostics ?? [])];
    watch();
    server.reload();
    report({
      folder,
      diagnostics: dev.diagnostics,
      outcome: opened?.outcome ?? 'kept',
      plan: opened?.plan,
    });
  }

  const watched = new Set<string>();
  const onSave = () => {
    dev.ready = dev.ready
      .then(takeUpSave)
      .catch((error) => logError('The save could not be taken up', error));
  };
  function watch(): void {
    for (const file of [...loaded.files, demoFile(folder)].filter((name) => !watched.has(name))) {
      watched.add(file);
      // Node also calls once for a file that is missing from the start.
      watchFile(
        file,
        { interval: WATCH_EVERY_MS },
        (now, before) => now.ctimeMs !== before.ctimeMs && onSave(),
      );
    }
  }
  watch();
  report({ folder, diagnostics: dev.diagnostics, outcome: first.outcome, plan: first.plan });
  return {
    url: server.url,
    async close() {
      for (const file of watched) unwatchFile(file);
      await dev.ready;
      await server.close();
      await site.app.database.close();
    },
  };
}
