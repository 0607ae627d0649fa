import { Refusal } from '../core/errors.ts';
import type { Database } from './database.ts';
import { MustWait, oneAtATime, type Work } from './interception.ts';
import { PrivateCopy, type Snapshot } from './private-copy.ts';

// An import holds the write lock for as long as it runs. What need not wait for it goes round:
// - A dry run takes no lock at all. It writes to a private copy.
// - A preview runs on a copy too. No record changes while the import runs, so one copy serves them all.
// - A sign-in is stored at once, and counts as having happened before the import.

/** The entry of `nf_meta` that every erasure changes. */
export const LATEST_ERASURE = 'latestErasure';

/** How one kind of database does this. */
export interface ImportSupport {
  /** Runs an import alone, and lets every process see that it is one. */
  runImport<Result>(work: Work<Result>): Promise<Result>;
  /** Names the import that holds the write lock, in whichever process. */
  runningImport(): Promise<string | undefined>;
  /** Undefined if none can be had. With `isPatient`, its queries have no time limit. */
  openSnapshot(isPatient: boolean): Promise<Snapshot | undefined>;
  /** A value that differs after an erasure in any process, for as long as a snapshot is open. */
  erasureMark(): Promise<unknown>;
  /** Stores a sign-in durably without the write lock, or throws `MustWait`. */
  signIn<Result>(work: Work<Result>): Promise<Result>;
}

/** A transaction that has not begun by then looks for an import, and again after ever longer waits. */
const [FIRST_LOOK_MS, LONGEST_LOOK_MS] = [5, 100];
const WATCH_EVERY_MS = 250;

export class BesideImports {
  private readonly dryRuns = oneAtATime();
  private readonly previews = oneAtATime();
  private dryRunCopy: PrivateCopy | undefined;
  private standIn: { name: string; copy: PrivateCopy; watch: NodeJS.Timeout } | undefined;
  private latestImport: string | undefined;

  constructor(
    private readonly ordinary: Database['transaction'],
    private readonly support: ImportSupport,
  ) {}

  transaction<Result>(
    work: Work<Result>,
    options: Parameters<Database['transaction']>[1] = {},
  ): Promise<Result> {
    switch (options.purpose) {
      case 'import':
        return this.support.runImport(work);
      case 'dryRun':
        return this.dryRuns(() => this.dryRun(work));
      case 'preview':
        return this.roundAnyImport(work, (name) => this.previews(() => this.preview(name, work)));
      case 'signIn':
        return this.roundAnyImport(work, () => this.support.signIn(work));
      case undefined:
        return this.ordinary(work, options);
    }
  }

  close(): void {
    this.dropStandIn();
    this.dryRunCopy?.close();
  }

  private async dryRun<Result>(work: Work<Result>): Promise<Result> {
    const { support } = this;
    const mark = await support.erasureMark();
    const snapshot = await support.openSnapshot(true);
    if (!snapshot) return support.runImport(work);
    const copy = new PrivateCopy(snapshot);
    this.dryRunCopy = copy;
    // The copy may hold what was erased. Closing it ends the dry run.
    const watch = setInterval(async () => {
      if ((await support.erasureMark().catch(() => mark)) !== mark) copy.close();
    }, WATCH_EVERY_MS);
    try {
      return await work(copy.connection);
    } finally {
      clearInterval(watch);
      copy.close();
    }
  }

  private async preview<Result>(name: string, work: Work<Result>): Promise<Result> {
    const copy = await this.standInFor(name);
    try {
      return await copy.tryOut(work);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'UNAVAILABLE') this.dropStandIn();
      throw error;
    }
  }

  private async standInFor(name: string): Promise<PrivateCopy> {
    if (this.standIn?.name === name) return this.standIn.copy;
    this.dropStandIn();
    const snapshot = await this.support.openSnapshot(false);
    if (!snapshot) throw new MustWait();
    const dropIfOver = async () => {
      if ((await this.look().catch(() => undefined)) === name) return;
      await this.previews(async () => this.standIn?.name === name && this.dropStandIn());
    };
    const watch = setInterval(dropIfOver, WATCH_EVERY_MS).unref();
    this.standIn = { name, copy: new PrivateCopy(snapshot), watch };
    return this.standIn.copy;
  }

  private dropStandIn(): void {
    clearInterval(this.standIn?.watch);
    this.standIn?.copy.close();
    this.standIn = undefined;
  }

  private async look(): Promise<string | undefined> {
    this.latestImport = await this.support.runningImport();
    return this.latestImport;
  }

  private async roundAnyImport<Result>(
    work: Work<Result>,
    beside: (name: string) => Promise<Result>,
  ): Promise<Result> {
    const known = this.latestImport && (await this.look());
    const outcome = known ? { name: known } : await this.unlessHeldUp(work);
    if ('result' in outcome) return outcome.result;
    return beside(outcome.name).catch((error) => {
      if (!(error instanceof MustWait)) throw error;
      return this.ordinary(work);
    });
  }

  /** Runs `work` as any transaction, or gives the import that it would wait for and never runs it. */
  private unlessHeldUp<Result>(work: Work<Result>): Promise<{ result: Result } | { name: string }> {
    return new Promise((resolve, reject) => {
      let state: 'waiting' | 'begun' | 'withdrawn' = 'waiting';
      let timer: NodeJS.Timeout | undefined;
      const lookAfter = (milliseconds: number) => {
        timer = setTimeout(async () => {
          const name = await this.look().catch(() => undefined);
          if (state !== 'waiting') return;
          if (!name) return lookAfter(Math.min(2 * milliseconds, LONGEST_LOOK_MS));
          state = 'withdrawn';
          resolve({ name });
        }, milliseconds);
      };
      const stopLooking = () => {
        clearTimeout(timer);
        if (state === 'waiting') state = 'begun';
      };
      lookAfter(FIRST_LOOK_MS);
      this.ordinary(async (transaction) => {
        // The statement that waits for the lock may still be on its way.
        await transaction.pipeline?.settle();
        stopLooking();
        return state === 'withdrawn' ? undefined : { result: await work(transaction) };
      })
        .then((outcome) => outcome && resolve(outcome), reject)
        .finally(stopLooking);
    });
  }
}
