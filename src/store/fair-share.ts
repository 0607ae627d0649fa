import { refusal } from '../core/errors.ts';
import { type Caller, CHECK_EVERY_MS, callerLeft, LONGEST_QUERY_MS } from './database.ts';

// A database has only a few readers, and one person's slow queries must not take them all. So a
// caller gets a first reader whenever one is free, but a further one only while half of them stay
// free for other people. Work that has to wait does so in order of arrival.

const MOST_WAITING_PER_CALLER = 200;

interface Waiter {
  caller: Caller;
  since: number;
  start(): void;
  refuse(error: Error): void;
}

const ownFault = () => refusal('RATE_LIMITED', (m) => m.limits.ownShare);

const allBusy = () => refusal('UNAVAILABLE', (m) => m.limits.serverBusy);

export class FairShare {
  /** How many places each caller holds, by their key. */
  private readonly held = new Map<string, number>();
  private waiting: Waiter[] = [];
  private busy = 0;
  private sweeper: NodeJS.Timeout | undefined;

  constructor(private readonly places: number) {}

  /** Runs `work` once the caller may have a place. */
  async run<Result>(caller: Caller, work: () => Promise<Result>): Promise<Result> {
    if (caller.hasLeft()) throw callerLeft();
    if (!this.take(caller)) await this.wait(caller);
    try {
      return await work();
    } finally {
      this.release(caller);
    }
  }

  private take({ key }: Caller): boolean {
    const own = this.held.get(key) ?? 0;
    if (this.busy >= (own === 0 ? this.places : this.places / 2)) return false;
    this.held.set(key, own + 1);
    this.busy++;
    return true;
  }

  private release({ key }: Caller): void {
    const own = (this.held.get(key) as number) - 1;
    if (own > 0) this.held.set(key, own);
    else this.held.delete(key);
    this.busy--;
    this.waiting = this.waiting.filter((waiter) => {
      if (waiter.caller.hasLeft()) waiter.refuse(callerLeft());
      else if (this.take(waiter.caller)) waiter.start();
      else return true;
      return false;
    });
  }

  private wait(caller: Caller): Promise<void> {
    const own = this.waiting.filter((waiter) => waiter.caller.key === caller.key);
    if (own.length >= MOST_WAITING_PER_CALLER) throw ownFault();
    this.sweeper ??= setInterval(() => this.sweep(), CHECK_EVERY_MS).unref();
    return new Promise((start, refuse) => {
      this.waiting.push({ caller, since: Date.now(), start, refuse });
    });
  }

  /** Drops those who have left or have waited too long. */
  private sweep(): void {
    this.waiting = this.waiting.filter(({ caller, since, refuse }) => {
      if (caller.hasLeft()) refuse(callerLeft());
      else if (Date.now() - since < LONGEST_QUERY_MS) return true;
      else refuse(this.held.has(caller.key) ? ownFault() : allBusy());
      return false;
    });
    if (this.waiting.length > 0) return;
    clearInterval(this.sweeper);
    this.sweeper = undefined;
  }
}
