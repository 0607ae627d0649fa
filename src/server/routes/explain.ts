import type { Reason } from '../../core/api/explanation.ts';
import type { EXPLAIN_ROUTES } from '../../core/api/routes/dev.ts';
import type { Refusal } from '../../core/errors.ts';
import { findNamed } from '../../core/model/model.ts';
import { whyNotGranted, whyNotGrantedOn } from '../../engine/explain/grants.ts';
import { whyNoFile, whyNoPage } from '../../engine/explain/missing.ts';
import { explainRecord } from '../../engine/explain/record.ts';
import type { ApiRequest } from '../http/api-request.ts';
import type { Handlers, Route } from '../http/handlers.ts';
import { HttpInput } from '../http/input.ts';

export const EXPLAIN_HANDLERS: Handlers<typeof EXPLAIN_ROUTES> = {
  'GET /api/dev/why': async ({ context }, { query }) => ({
    why: await whyNoPage(context, query.path ?? ''),
  }),
  'GET /api/dev/why/:entity/:id': ({ context }, { entity, params }) =>
    explainRecord(context, entity, params.id),
};

/** The grant that a request needs before it gets as far as any one record. */
function actionOf({ method, path }: Route, adopts: boolean): string {
  if (path.includes('export')) return 'export';
  if (path.includes('import')) return adopts ? 'adopt' : 'import';
  return method === 'GET' ? 'read' : 'create';
}

async function whyRefused(call: ApiRequest, route: Route, { code }: Refusal): Promise<Reason[]> {
  const { context } = call;
  const { params, query } = new HttpInput(call, route);
  if (route.path === '/api/files/:id') return whyNoFile(context, params.id ?? '');
  const name = params.entity ?? String(query.entity ?? '');
  const entity = findNamed(context.app.model.entities, name);
  if (!entity) return [];
  const isForm = /^\/api\/(preview|options)\//.test(route.path);
  const id = isForm ? call.body.id : params.id;
  if (id && typeof id === 'string') {
    const isAboutComments = code === 'FORBIDDEN' && /\/(comments|readers)$/.test(route.path);
    return whyNotGrantedOn(context, id, { entity, action: isAboutComments ? 'comment' : 'read' });
  }
  if (code !== 'FORBIDDEN') return [];
  if (route.path !== '/api/files')
    return whyNotGranted(context, { entity, action: actionOf(route, query.adopt === true) });
  const [first = ''] = String(query.field).split('.');
  if (!findNamed(entity.fields, first)) return whyNotGranted(context, { entity, action: first });
  return [
    ...(await whyNotGranted(context, { entity, action: 'create', field: first })),
    ...(await whyNotGranted(context, { entity, action: 'update', field: first })),
  ];
}

/**
 * Reads are refused by a query that finds nothing, which tells no reason. Under `dev` it is worked
 * out here; the write path gives its own.
 */
export async function withReasons(
  call: ApiRequest,
  route: Route,
  refused: Refusal,
): Promise<Refusal> {
  const [fault] = refused.errors;
  const isAboutAccess = refused.code === 'FORBIDDEN' || refused.code === 'NOT_FOUND';
  if (!call.app.explains || !isAboutAccess || !fault || fault.why) return refused;
  const why = await whyRefused(call, route, refused);
  if (why.length > 0) fault.why = why;
  return refused;
}
