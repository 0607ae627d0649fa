// The server handles requests in batches, one batch for each turn of the event loop.

let coming: Promise<void> | undefined;

/**
 * Resolves once the requests that have arrived together are all read. They then go through each
 * step side by side and are answered in a row, which takes a quarter less time than one by one.
 */
export function nextBatch(): Promise<void> {
  coming ??= new Promise((resolve) =>
    setImmediate(() => {
      coming = undefined;
      resolve();
    }),
  );
  return coming;
}

const [FIRST_PLACES, MOST_PLACES] = [2, 16];
const QUICK_BATCH_MS = 10;

interface Queue {
  /** How many of the caller's requests this batch takes, and how many of those places are free. */
  places: number;
  free: number;
  waiting: (() => void)[];
}

/**
 * Keeps one caller's burst of costly requests from filling a batch, which everybody else would wait
 * for. A caller's places double while batches are quick, and fall to one when a batch is slow.
 */
export class BatchPlaces {
  private readonly queues = new Map<string, Queue>();

  /** Gives a promise if the request has to wait for a later batch. */
  take(caller: string): Promise<void> | undefined {
    if (this.queues.size === 0) this.endBatchSoon();
    const queue = this.queues.get(caller) ?? {
      places: FIRST_PLACES,
      free: FIRST_PLACES,
      waiting: [],
    };
    this.queues.set(caller, queue);
    if (queue.free === 0) return new Promise((resolve) => queue.waiting.push(resolve));
    queue.free--;
    return undefined;
  }

  private endBatchSoon(): void {
    const start = performance.now();
    setImmediate(() => this.startBatch(performance.now() - start < QUICK_BATCH_MS));
  }

  private startBatch(wasQuick: boolean): void {
    for (const [caller, queue] of this.queues) {
      queue.places = wasQuick ? Math.min(queue.places * 2, MOST_PLACES) : 1;
      const admitted = queue.waiting.splice(0, queue.places);
      queue.free = queue.places - admitted.length;
      if (admitted.length === 0) this.queues.delete(caller);
      for (const start of admitted) start();
    }
    if (this.queues.size > 0) this.endBatchSoon();
  }
}
