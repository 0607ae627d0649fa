import type { GUIDANCE_ROUTES } from '../../core/api/routes/guidance.ts';
import { mentionable } from '../../engine/comments.ts';
import { readAvailableActions } from '../../engine/guidance/available-actions.ts';
import { pickerOptions } from '../../engine/guidance/options.ts';
import { previewForm } from '../../engine/guidance/preview.ts';
import { readHome } from '../../engine/read/overview.ts';
import type { Handlers } from '../http/handlers.ts';

export const GUIDANCE_HANDLERS: Handlers<typeof GUIDANCE_ROUTES> = {
  'GET /api/records/:entity/:id/standing': ({ context }, { entity, params }) =>
    readAvailableActions(context, entity, params.id),
  'GET /api/records/:entity/:id/readers': ({ context }, { entity, params, query }) =>
    mentionable(context, entity, params.id, query.q ?? ''),
  'POST /api/preview/:entity': ({ context }, { entity, body }) =>
    previewForm(context, entity, body),
  'POST /api/options/:entity': ({ context }, { body, entity }) =>
    pickerOptions(context, entity, body),
  'GET /api/home': ({ context }) => readHome(context),
};
