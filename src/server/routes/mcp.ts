import type { MCP_ROUTES } from '../../core/api/routes/application.ts';
import { fault, refusal, refusalOf } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import type { ApiRequest } from '../http/api-request.ts';
import type { Handlers } from '../http/handlers.ts';

/** A browser's cookie must not let a page, or an agent inside it, act here. */
function tokenHolder(call: ApiRequest) {
  if (!/^Bearer /i.test(call.request.headers.authorization ?? ''))
    throw refusal('UNAUTHENTICATED', (m) => m.accounts.sendApiToken);
  return call.person();
}

/** The protocol's way to say that there is no stream to open and no session to end. */
function onlyPost(call: ApiRequest): never {
  tokenHolder(call);
  call.reply.header('allow', 'POST');
  const message: Message = (m) => m.requests.mcpNeedsPost;
  throw refusalOf('BAD_REQUEST', message, [fault('BAD_REQUEST', null, message)], 405);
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
