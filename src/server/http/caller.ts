import type { FastifyRequest } from 'fastify';
import type { Caller } from '../../store/database.ts';

/** Whose limits and shares a request counts against: its person's, or for a visitor, its address's. */
export function callerOf(request: FastifyRequest): Caller {
  const { socket } = request.raw;
  return { key: request.personId ?? request.ip, hasLeft: () => !socket.writable };
}
