import type { ParamNames, PartOf } from './route.ts';
import {
  APPLICATION_ROUTES,
  EVENT_ROUTES,
  HANDBOOK_ROUTES,
  MCP_ROUTES,
} from './routes/application.ts';
import { ARRIVAL_ROUTES } from './routes/arrivals.ts';
import { CONSTANT_ROUTES } from './routes/constants.ts';
import { DELIVERY_ROUTES } from './routes/deliveries.ts';
import { DEV_ROUTES, EXPLAIN_ROUTES } from './routes/dev.ts';
import { DOCUMENT_ROUTES } from './routes/documents.ts';
import { FILE_ROUTES, TRANSFER_ROUTES } from './routes/files.ts';
import { GUIDANCE_ROUTES } from './routes/guidance.ts';
import { ACCOUNT_ROUTES, COMPANY_ROUTES, SECOND_FACTOR_ROUTES } from './routes/identity.ts';
import { LINK_ROUTES } from './routes/links.ts';
import { MONITORING_ROUTES } from './routes/monitoring.ts';
import { PEOPLE_ROUTES } from './routes/people.ts';
import { RECORD_ROUTES } from './routes/records.ts';
import { SCREEN_ROUTES } from './routes/screens.ts';

// Every route of the server. The browser imports only types from here, so that no schema is in its script.

/** What OpenAPI describes. */
export const PUBLIC_ROUTES = {
  ...RECORD_ROUTES,
  ...FILE_ROUTES,
  ...DOCUMENT_ROUTES,
  ...LINK_ROUTES,
  ...ARRIVAL_ROUTES,
  ...TRANSFER_ROUTES,
  ...GUIDANCE_ROUTES,
  ...APPLICATION_ROUTES,
  ...SCREEN_ROUTES,
  ...CONSTANT_ROUTES,
  ...HANDBOOK_ROUTES,
  ...EVENT_ROUTES,
  ...DELIVERY_ROUTES,
  ...ACCOUNT_ROUTES,
  ...SECOND_FACTOR_ROUTES,
  ...COMPANY_ROUTES,
  ...PEOPLE_ROUTES,
  ...MCP_ROUTES,
  ...MONITORING_ROUTES,
};

export const ROUTES = { ...PUBLIC_ROUTES, ...DEV_ROUTES, ...EXPLAIN_ROUTES };

type Routes = typeof ROUTES;

/** A route's method and path, such as `GET /api/records/:entity`. */
export type RouteKey = keyof Routes;

/** The routes that are MCP tools too. */
export type ToolKey = {
  [Key in RouteKey]: Routes[Key] extends { tool: object } ? Key : never;
}[RouteKey];

export type ParamsOf<Key extends RouteKey> = Record<ParamNames<Key>, string>;
export type QueryOf<Key extends RouteKey> = PartOf<Routes[Key], 'query', Record<string, never>>;
export type BodyOf<Key extends RouteKey> = PartOf<Routes[Key], 'body', undefined>;
export type EventOf<Key extends RouteKey> = PartOf<Routes[Key], 'streams', never>;
export type ResultOf<Key extends RouteKey> =
  PartOf<Routes[Key], 'result', void> | PartOf<Routes[Key], 'accepted', never>;
