import type { EntityView } from '../application.ts';
import type { RouteTable } from '../route.ts';
import { BYTES, described, FLAG, object, optional, TEXT } from '../schema.ts';
import { FILTER, itemsOf, SORT } from './shapes.ts';

const hasDocuments = (entities: EntityView[]) => entities.some(({ documents }) => documents);

function namingDocuments({ documents = [] }: EntityView) {
  const names = documents.map(({ name, format }) => `\`${name}\` (${format})`);
  return { description: `\`name\` is one of ${names.join(', ')}.` };
}

const INLINE = { inline: optional(FLAG, 'Serve a PDF for viewing') };
const SCREEN = { screen: described(TEXT, 'The route of a calendar screen') };

export const DOCUMENT_ROUTES = {
  'GET /api/records/:entity/:id/documents/:name': {
    id: 'getDocument_{Entity}',
    summary: 'A document of one record: {label}',
    offered: hasDocuments,
    forEntity: namingDocuments,
    query: object(INLINE),
    result: BYTES,
    resultType: '*/*',
  },
  'GET /api/documents/:entity/:name': {
    id: 'getDocuments_{Entity}',
    summary: 'One file with a document of many records: {plural}',
    offered: hasDocuments,
    forEntity: namingDocuments,
    query: object({
      ...FILTER,
      ...SORT,
      ...INLINE,
      ids: optional(TEXT, 'Only these records, in this order: ids between commas'),
    }),
    result: BYTES,
    resultType: '*/*',
  },
  'GET /api/calendars': {
    id: 'getSubscriptions',
    summary: 'The calendar screens for which I have an address',
    access: 'person',
    result: itemsOf(object({ ...SCREEN, createdAt: TEXT })),
  },
  'POST /api/calendars': {
    id: 'subscribe',
    summary: 'Make an address at which a calendar program reads a screen as me',
    description: 'It is given only once, and replaces my earlier address for that screen.',
    access: 'person',
    body: object(SCREEN),
    status: 201,
    result: object({ url: TEXT }),
  },
  'DELETE /api/calendars': {
    id: 'unsubscribe',
    summary: 'Revoke my address for a calendar screen',
    access: 'person',
    query: object(SCREEN),
  },
  'GET /api/calendars/:secret': {
    id: 'followCalendar',
    bySecret: true,
    summary: 'The events of a subscription, as iCalendar',
    anyQuery: true,
    result: BYTES,
    resultType: 'text/calendar',
  },
} satisfies RouteTable;
