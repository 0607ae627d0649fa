import { Refusal } from '../../core/errors.ts';
import { logError } from '../log.ts';

/** Other processes' work, and expired leases, are noticed within this long. */
const POLL_MS = 1000;

export function reportFailure(message: string, error: unknown): void {
  // An outage is already told to every request, and would fill the log each second.
  if (!(error instanceof Refusal && error.code === 'UNAVAILABLE')) logError(message, error);
}

/** Runs a round again and again, never two at once. A round says how soon the next is needed. */
export class Loop {
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private isWoken = false;
  private isStopped = false;

  constructor(
    private readonly name: string,
    private readonly round: () => Promise<number>,
    private readonly longestPause = POLL_MS,
  ) {
    this.timer = setTimeout(() => this.wake(), 0);
  }

  wake(): void {
    this.isWoken = true;
    if (this.isStopped || this.running) return;
    clearTimeout(this.timer);
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private async run(): Promise<void> {
    this.isWoken = false;
    const pause = await this.round().catch((error) => {
      reportFailure(`${this.name} failed`, error);
      this.isWoken = false;
      return Infinity;
    });
    this.running = undefined;
    if (!this.isStopped)
      this.timer = setTimeout(
        () => this.wake(),
        this.isWoken ? 0 : Math.max(0, Math.min(pause, this.longestPause)),
      );
  }
}
