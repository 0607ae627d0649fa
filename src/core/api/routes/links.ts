import type { EntityView } from '../application.ts';
import type { RouteTable } from '../route.ts';
import { INTEGER, object } from '../schema.ts';

const offered = (entities: EntityView[]) => entities.some(({ managesLinks }) => managesLinks);

export const LINK_ROUTES = {
  'GET /api/records/:entity/:id/links': {
    id: 'countLinks_{Entity}',
    summary: 'Count the links to: {label}',
    description: '`active` links open the record now. `unsent` ones wait in a delivery.',
    offered,
    tool: {},
    result: object({ active: INTEGER, unsent: INTEGER }),
  },
  'DELETE /api/records/:entity/:id/links': {
    id: 'revokeLinks_{Entity}',
    summary: 'End the links to: {label}',
    description: 'People without an account can no longer open the record by their links.',
    offered,
    tool: { isDestructive: true },
    headers: ['Idempotency-Key'],
    stores: true,
  },
} satisfies RouteTable;
