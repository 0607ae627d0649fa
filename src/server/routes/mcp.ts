import type { MCP_ROUTES } from '../../core/api/routes/application.ts';
import { Refusal, refusal } from '../../core/errors.ts';
import type { Call } from '../http/call.ts';
import type { Handlers } from '../http/handlers.ts';

/** A browser's cookie must not let a page, or an agent inside it, act here. */
function tokenHolder(call: Call) {
  if (!/^Bearer /i.test(call.request.headers.authorization ?? ''))
    throw refusal('UNAUTHENTICATED', 'Send an API token as `Authorization: Bearer TOKEN`.');
  return call.person();
}

/** The protocol's way to say that there is no stream to open and no session to end. */
function onlyPost(call: Call): never {
  tokenHolder(call);
  call.reply.header('allow', 'POST');
  throw new Refusal('BAD_REQUEST', 'Send MCP messages with POST.', undefined, 405);
}

export const MCP_HANDLERS: Handlers<typeof MCP_ROUTES> = {
  async 'POST /api/mcp'(call) {
    const person = tokenHolder(call);
    const { exchange } = await import('../mcp/exchange.ts');
    return exchange(call, person);
  },
  'GET /api/mcp': onlyPost,
  'DELETE /api/mcp': onlyPost,
};
