import { isAdministrator, personOf } from '../../core/access/actor.ts';
import type { Application } from '../../core/api/application.ts';
import { describeEntities, describeScreens, namedOnly } from '../../engine/guidance/describe.ts';
import { everyone } from '../../engine/people.ts';
import { deleteView, savedViews, saveView } from '../../engine/saved-views.ts';
import type { Call, Route } from '../http/call.ts';
import { keyedRequest } from '../http/idempotency.ts';
import { needsSetup } from '../identity/accounts.ts';
import { signInOptions } from '../identity/options.ts';
import { openApiDocument } from '../openapi/document.ts';

async function describe({ app, context, site }: Call): Promise<Application> {
  const { dev } = site;
  const { model } = app;
  const { actor } = context;
  return {
    revision: dev ? `${app.revision}.${dev.generation}` : app.revision,
    me: personOf(actor) ?? null,
    purpose: model.purpose,
    screens: describeScreens(model, actor),
    entities: describeEntities(model, actor),
    roles: isAdministrator(actor)
      ? model.roles.filter((role) => role.name !== 'public').map(namedOnly)
      : [],
    limits: model.limits,
    signIn: signInOptions(site),
    needsSetup: actor === 'visitor' && !dev && (await needsSetup(context)),
    ...(dev && {
      dev: { ...dev.status, people: await everyone(context) },
    }),
  };
}

export const APPLICATION_ROUTES: Route[] = [
  { method: 'GET', path: '/api/app', handle: describe },
  {
    method: 'GET',
    path: '/api/openapi.json',
    handle: ({ app, context }) => openApiDocument(app, context.actor),
  },
  {
    method: 'GET',
    path: '/api/views',
    handle: async (call) => ({ items: await savedViews(call.app, call.person()) }),
  },
  {
    method: 'POST',
    path: '/api/views',
    async handle(call) {
      const [person, name, url] = [call.person(), call.text('name'), call.text('url')];
      const view = await saveView(call.app, person, { name, url }, keyedRequest(call));
      call.reply.code(201);
      return view;
    },
  },
  {
    method: 'DELETE',
    path: '/api/views/:id',
    handle: (call) => deleteView(call.app, call.person(), call.id, keyedRequest(call)),
  },
];
