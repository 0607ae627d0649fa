import type { FastifyReply } from 'fastify';
import { refusal } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';

export const MEGABYTE = 1024 * 1024;
/** Less than this weighs no more than the connection that carries it, and is not counted. */
const NEGLIGIBLE = 64 * 1024;

/**
 * Bounds the bytes that one caller has on their way. A client that sends or reads slowly would
 * otherwise make the server hold as much as it likes.
 */
export class ByteAllowance {
  private readonly held = new Map<string, number>();

  constructor(
    private readonly most: number,
    private readonly complaint: Message,
  ) {}

  /** Refuses a caller who has used up their allowance. */
  require(caller: string): void {
    if ((this.held.get(caller) ?? 0) >= this.most) throw refusal('RATE_LIMITED', this.complaint);
  }

  /** Counts `bytes` until the reply is sent or the connection ends. */
  hold(caller: string, bytes: number, reply: FastifyReply): void {
    const { socket } = reply.request.raw;
    if (bytes < NEGLIGIBLE || socket.destroyed) return;
    this.add(caller, bytes);
    const release = () => {
      reply.raw.off('finish', release);
      socket.off('close', release);
      this.add(caller, -bytes);
    };
    reply.raw.on('finish', release);
    socket.on('close', release);
  }

  /** Like `hold`, but refuses a caller who has used up their allowance. */
  take(caller: string, bytes: number, reply: FastifyReply): void {
    if (bytes >= NEGLIGIBLE) this.require(caller);
    this.hold(caller, bytes, reply);
  }

  private add(caller: string, bytes: number): void {
    const total = (this.held.get(caller) ?? 0) + bytes;
    if (total > 0) this.held.set(caller, total);
    else this.held.delete(caller);
  }
}
