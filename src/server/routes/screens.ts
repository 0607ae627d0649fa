import type { SCREEN_ROUTES } from '../../core/api/routes/screens.ts';
import { organisationsToChoose } from '../../engine/guidance/organisations.ts';
import { addressOfRecord } from '../../engine/screens/address.ts';
import { openScreen } from '../../engine/screens/open.ts';
import type { Handlers } from '../http/handlers.ts';

export const SCREEN_HANDLERS: Handlers<typeof SCREEN_ROUTES> = {
  'GET /api/screen': ({ context }, { query }) => openScreen(context, query.path),
  'GET /api/records/:entity/:id/address': async ({ context }, { entity, params, query }) => ({
    path: await addressOfRecord(context, entity, params.id, query.from),
  }),
  'GET /api/organisations/:entity': ({ context }, { entity, query }) =>
    organisationsToChoose(context, entity, query.q),
};
