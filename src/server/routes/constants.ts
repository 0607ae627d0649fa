import type { CONSTANT_ROUTES } from '../../core/api/routes/constants.ts';
import type { Value } from '../../core/values/value.ts';
import { editConstants, readConstants } from '../../engine/constants/edit.ts';
import type { Handlers } from '../http/handlers.ts';

export const CONSTANT_HANDLERS: Handlers<typeof CONSTANT_ROUTES> = {
  'GET /api/constants': ({ context }) => readConstants(context),
  'PATCH /api/constants': ({ app, context }, { body }) =>
    editConstants(app, context.actor, body as Value),
};
