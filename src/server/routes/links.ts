import type { LINK_ROUTES } from '../../core/api/routes/links.ts';
import { countLinks, revokeLinks } from '../../engine/links/revoke.ts';
import type { Handlers } from '../http/handlers.ts';

export const LINK_HANDLERS: Handlers<typeof LINK_ROUTES> = {
  'GET /api/records/:entity/:id/links': ({ context }, { entity, params }) =>
    countLinks(context, entity, params.id),
  'DELETE /api/records/:entity/:id/links': ({ app, context }, { entity, params, idempotency }) =>
    revokeLinks(app, context.actor, entity, params.id, idempotency),
};
