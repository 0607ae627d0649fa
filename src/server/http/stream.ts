import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';

/** Takes a reply over from Fastify, with the headers that it has so far, to write text as it comes. */
export function startStream(reply: FastifyReply, type: string): ServerResponse {
  reply.hijack().headers({ 'content-type': `${type}; charset=utf-8`, 'x-accel-buffering': 'no' });
  return reply.raw.writeHead(200, reply.getHeaders() as Record<string, string>);
}
