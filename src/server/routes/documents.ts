import type { DOCUMENT_ROUTES } from '../../core/api/routes/documents.ts';
import { DOCUMENT_FORMATS } from '../../core/model/document.ts';
import { documentOf, documentsOf, liveDocumentOf } from '../../engine/documents/fix.ts';
import { inWrite } from '../../engine/write/write.ts';
import type { RenderedDocument } from '../documents/render.ts';
import type { ApiRequest } from '../http/api-request.ts';
import { callerOf } from '../http/caller.ts';
import { startDownload } from '../http/download.ts';
import type { Handler, Handlers } from '../http/handlers.ts';
import {
  readSubscription,
  subscribe,
  subscriptionsOf,
  unsubscribe,
} from '../identity/subscriptions.ts';

const renderer = () => import('../documents/render.ts');

const whereOf = ({ app, site, request }: ApiRequest) => ({
  app,
  folder: site.folder,
  caller: callerOf(request),
});

function send(call: ApiRequest, { name, type, bytes }: RenderedDocument, inline = false): Buffer {
  startDownload(
    call,
    { name, type, size: bytes.length },
    { inline, held: bytes.length, isOwn: true },
  );
  return bytes;
}

export const previewDocument: Handler<'GET /api/dev/documents/:entity/:id/:name'> = async (
  call,
  { params, entity },
) => {
  const fixed = await liveDocumentOf(call.context, entity, params.id, params.name);
  return send(call, await (await renderer()).renderDocument(whereOf(call), fixed), true);
};

export const DOCUMENT_HANDLERS: Handlers<typeof DOCUMENT_ROUTES> = {
  async 'GET /api/records/:entity/:id/documents/:name'(call, { params, query, entity }) {
    const fixed = await documentOf(call.context, entity, params.id, params.name);
    return send(call, await (await renderer()).renderDocument(whereOf(call), fixed), query.inline);
  },
  async 'GET /api/documents/:entity/:name'(call, { params, entity, query: { inline, ...list } }) {
    const batch = await documentsOf(call.context, entity, params.name, list);
    return send(call, await (await renderer()).renderBatch(whereOf(call), batch), inline);
  },
  'GET /api/calendars': async (call) => ({
    items: await subscriptionsOf(call.context, call.person().id),
  }),
  'POST /api/calendars': (call, { body }) =>
    inWrite(call.app, call.person(), (writing) =>
      subscribe(writing, call.person().id, body.screen),
    ),
  'DELETE /api/calendars': (call, { query }) =>
    inWrite(call.app, call.person(), (writing) =>
      unsubscribe(writing, call.person().id, query.screen),
    ),
  async 'GET /api/calendars/:secret'(call, { params }) {
    const { title, events } = await readSubscription(call.context, params.secret);
    const { calendarFile } = await import('../documents/calendar.ts');
    const { extension, type } = DOCUMENT_FORMATS.calendar;
    return send(call, { name: `calendar${extension}`, type, bytes: calendarFile(events, title) });
  },
};
