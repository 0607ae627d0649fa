import {
  assignableRoles,
  everywhere,
  isAdministrator,
  isVisitor,
  linkOf,
  narrowedTo,
  personOf,
} from '../../core/access/actor.ts';
import type { Application } from '../../core/api/application.ts';
import type { APPLICATION_ROUTES } from '../../core/api/routes/application.ts';
import { effectsEndpoints } from '../../core/model/endpoint.ts';
import { ownModulesOf } from '../../core/model/own-modules.ts';
import { memberRolesWithin } from '../../engine/access/member-roles.ts';
import { describeConstants, describeEntities, namedOnly } from '../../engine/guidance/describe.ts';
import { describeOrganisations } from '../../engine/guidance/organisations.ts';
import { everyone } from '../../engine/people.ts';
import { deleteView, savedViews, saveView } from '../../engine/saved-views.ts';
import { describeScreens, hasOwnMenu } from '../../engine/screens/describe.ts';
import type { ApiRequest } from '../http/api-request.ts';
import type { Handlers } from '../http/handlers.ts';
import { keyedRequest } from '../http/idempotency.ts';
import { needsSetup } from '../identity/accounts.ts';
import { signInOptions } from '../identity/options.ts';
import { openApiDocument } from '../openapi/document.ts';

async function describe({ app, context, site }: ApiRequest): Promise<Application> {
  const { dev } = site;
  const { model } = app;
  const person = personOf(context.actor);
  const link = linkOf(context.actor);
  const me = person && { ...person, _within: undefined };
  const organisations = await describeOrganisations(context);
  // The browser goes on with the current organisation, whichever it asked for.
  const current = me && organisations?.current;
  if (current && me.memberRoles)
    me.memberRoles = await memberRolesWithin(context, me.memberRoles, current.id);
  const actor = current ? narrowedTo(me, current.id) : (me ?? context.actor);
  const screens = describeScreens(model, everywhere(context.actor), actor);
  return {
    revision: dev ? `${app.revision}.${dev.generation}` : app.revision,
    me: me ?? null,
    link: link && { entity: link.entity, id: link.id },
    purpose: model.purpose,
    screens,
    hasOwnMenu: hasOwnMenu(model, actor) || undefined,
    modules: site.bundles?.addressesOf(ownModulesOf(model, screens)),
    entities: describeEntities(model, actor),
    roles: isAdministrator(actor) ? assignableRoles(model).map(namedOnly) : [],
    endpoints:
      model.endpoints && (dev || isAdministrator(actor))
        ? effectsEndpoints(model).map(({ route }) => route)
        : undefined,
    constants: describeConstants(model, actor),
    organisations,
    limits: model.limits,
    signIn: signInOptions(site),
    needsSetup: isVisitor(actor) && !link && !dev && (await needsSetup(context)),
    ...(dev && {
      dev: { ...dev.status, people: await everyone(context) },
    }),
  };
}

export const APPLICATION_HANDLERS: Handlers<typeof APPLICATION_ROUTES> = {
  'GET /api/app': describe,
  'GET /api/openapi.json': ({ app, context }) => openApiDocument(app, context.actor),
  'GET /api/views': async (call) => ({ items: await savedViews(call.app, call.person()) }),
  'POST /api/views': (call, { body }) =>
    saveView(call.app, call.person(), body, keyedRequest(call)),
  'DELETE /api/views/:id': (call, { params }) =>
    deleteView(call.app, call.person(), params.id, keyedRequest(call)),
};
