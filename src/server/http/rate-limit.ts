import type { FastifyReply } from 'fastify';
import { refusal } from '../../core/errors.ts';

const WINDOW_MS = 60_000;

/** Counts in this process, for a minute from each key's first request. */
export class RateLimiter {
  /** In order of expiry, which is the order of insertion. */
  private readonly windows = new Map<string, { endsAt: number; count: number }>();

  /** A limit of 0 is none. Gives a way to take the request back. */
  take(reply: FastifyReply, key: string, limit: number): () => void {
    if (limit === 0) return () => undefined;
    const now = Date.now();
    for (const [old, { endsAt }] of this.windows) {
      if (endsAt > now) break;
      this.windows.delete(old);
    }
    const window = this.windows.get(key) ?? { endsAt: now + WINDOW_MS, count: 0 };
    if (window.count >= limit) {
      const seconds = Math.ceil((window.endsAt - now) / 1000);
      reply.header('retry-after', seconds);
      throw refusal('RATE_LIMITED', `Too many requests. Try again in ${seconds} seconds.`);
    }
    this.windows.set(key, window);
    window.count++;
    return () => window.count--;
  }
}
