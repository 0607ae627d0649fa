import type { DEV_ROUTES, EXPLAIN_ROUTES } from '../../core/api/routes/dev.ts';
import type { COMPANY_ROUTES } from '../../core/api/routes/identity.ts';
import type { MONITORING_ROUTES } from '../../core/api/routes/monitoring.ts';
import type { ROUTES } from '../../core/api/routes.ts';
import type { Handlers } from '../http/handlers.ts';
import type { LiveUpdates } from '../live.ts';
import type { Site } from '../site.ts';
import { APPLICATION_HANDLERS } from './application.ts';
import { ARRIVAL_HANDLERS } from './arrivals.ts';
import { companyHandlers } from './company.ts';
import { CONSTANT_HANDLERS } from './constants.ts';
import { DELIVERY_HANDLERS } from './deliveries.ts';
import { devHandlers } from './dev.ts';
import { DOCUMENT_HANDLERS } from './documents.ts';
import { EXPLAIN_HANDLERS } from './explain.ts';
import { FILE_HANDLERS } from './files.ts';
import { GUIDANCE_HANDLERS } from './guidance.ts';
import { HANDBOOK_HANDLERS } from './handbook.ts';
import { ACCOUNT_HANDLERS } from './identity.ts';
import { LINK_HANDLERS } from './links.ts';
import { MCP_HANDLERS } from './mcp.ts';
import { PEOPLE_HANDLERS } from './people.ts';
import { RECORD_HANDLERS } from './records.ts';
import { SCREEN_HANDLERS } from './screens.ts';
import { secondFactorHandlers } from './second-factor.ts';
import { TRANSFER_HANDLERS } from './transfer.ts';

/** Not every site has these, and `monitoring.ts` serves its own. */
type Elsewhere = keyof (typeof COMPANY_ROUTES &
  typeof DEV_ROUTES &
  typeof EXPLAIN_ROUTES &
  typeof MONITORING_ROUTES);

/** The handlers of all that a site serves. Making them checks its settings for signing in, too. */
export function handlersOf(site: Site, live: LiveUpdates): Partial<Handlers<typeof ROUTES>> {
  const always: Handlers<Omit<typeof ROUTES, Elsewhere>> = {
    ...RECORD_HANDLERS,
    ...FILE_HANDLERS,
    ...DOCUMENT_HANDLERS,
    ...LINK_HANDLERS,
    ...ARRIVAL_HANDLERS,
    ...TRANSFER_HANDLERS,
    ...GUIDANCE_HANDLERS,
    ...APPLICATION_HANDLERS,
    ...SCREEN_HANDLERS,
    ...CONSTANT_HANDLERS,
    ...HANDBOOK_HANDLERS,
    ...live.handlers,
    ...DELIVERY_HANDLERS,
    ...ACCOUNT_HANDLERS,
    ...secondFactorHandlers(site),
    ...PEOPLE_HANDLERS,
    ...MCP_HANDLERS,
  };
  return {
    ...always,
    ...companyHandlers(site),
    ...(site.dev && { ...devHandlers(site.dev), ...EXPLAIN_HANDLERS }),
  };
}
