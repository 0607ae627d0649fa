import type { FastifyRequest } from 'fastify';
import { dateFormat } from '../../core/values/localized.ts';
import type { Context } from '../../engine/context.ts';

/** With `times: viewer`, a request may name its zone. One that Node does not know counts as none. */
export function inViewerZone(context: Context, { headers }: FastifyRequest): Context {
  const { purpose } = context.app.model;
  const viewerZone = headers['ninefold-zone'];
  if (!purpose.times || typeof viewerZone !== 'string') return context;
  try {
    dateFormat({ ...purpose, timezone: viewerZone }, {});
    return { ...context, viewerZone };
  } catch {
    return context;
  }
}
