import { addComment, mentionable, readComments } from '../../engine/comments.ts';
import { pickerOptions } from '../../engine/guidance/options.ts';
import { previewForm } from '../../engine/guidance/preview.ts';
import { readStanding } from '../../engine/guidance/standing.ts';
import { readHome, searchEverywhere } from '../../engine/read/overview.ts';
import { readTotals } from '../../engine/read/totals.ts';
import { type Call, PAGE_QUERY, type Route } from '../http/call.ts';
import { idempotencyOf } from '../http/idempotency.ts';

const ONE = '/api/records/:entity/:id';

const formOf = (call: Call) => ({
  id: call.optionalText('id'),
  transition: call.optionalText('transition'),
  values: call.body.values,
});

export const GUIDANCE_ROUTES: Route[] = [
  {
    method: 'GET',
    path: `${ONE}/standing`,
    handle: (call) => readStanding(call.context, call.entity, call.id),
  },
  {
    method: 'GET',
    path: `${ONE}/comments`,
    query: PAGE_QUERY,
    handle: (call) => readComments(call.context, call.entity, call.id, call.page),
  },
  {
    method: 'POST',
    path: `${ONE}/comments`,
    stores: true,
    async handle(call) {
      const comment = await addComment(
        call.app,
        call.context.actor,
        call.entity,
        call.id,
        call.body.text,
        idempotencyOf(call),
      );
      call.reply.code(201);
      return comment;
    },
  },
  {
    method: 'GET',
    path: `${ONE}/readers`,
    query: ['q'],
    handle: (call) => mentionable(call.context, call.entity, call.id, call.query('q') ?? ''),
  },
  {
    method: 'POST',
    path: '/api/preview/:entity',
    handle: (call) => previewForm(call.context, call.entity, formOf(call)),
  },
  {
    method: 'POST',
    path: '/api/options/:entity',
    handle(call) {
      const picker = {
        field: call.text('field'),
        q: call.optionalText('q'),
        line: call.integer('line'),
      };
      return pickerOptions(call.context, call.entity, { ...formOf(call), ...picker });
    },
  },
  {
    method: 'GET',
    path: '/api/totals/:entity',
    query: ['measure', 'by', 'per', 'where', 'q'],
    handle(call) {
      const [measure, by, per, where, q] = ['measure', 'by', 'per', 'where', 'q'].map((name) =>
        call.query(name),
      );
      return readTotals(call.context, call.entity, { measure, by, per, where, q });
    },
  },
  {
    method: 'GET',
    path: '/api/search',
    query: ['q'],
    handle: (call) => searchEverywhere(call.context, call.query('q') ?? ''),
  },
  { method: 'GET', path: '/api/home', handle: (call) => readHome(call.context) },
];
