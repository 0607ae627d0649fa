import type { OpenScreen } from '../application.ts';
import { granted, type RouteTable } from '../route.ts';
import { described, object, opaque, optional, TEXT, TEXT_OR_NULL } from '../schema.ts';
import { itemsOf, REFERENCE, SEARCH } from './shapes.ts';

export const SCREEN_ROUTES = {
  'GET /api/screen': {
    id: 'getScreen',
    summary: 'The declared screen at an address, with the records that it names',
    query: object({ path: described(TEXT, 'Such as `/careers/acme`') }),
    result: opaque<OpenScreen>('The `screen`, its `params`, and the `record` of a record screen.'),
  },
  'GET /api/records/:entity/:id/address': {
    id: 'address{Entity}',
    summary: 'The address of its declared screen: {label}',
    offered: granted('read'),
    query: object({ from: optional(TEXT, 'A path whose parameters may fill those of the screen') }),
    result: object({ path: TEXT_OR_NULL }),
  },
  'GET /api/organisations/:entity': {
    id: 'switchTo{Entity}',
    summary: 'Those that a switcher offers: {plural}',
    access: 'person',
    offered: (entities) => entities.some(({ isOrganisation }) => isOrganisation),
    query: object(SEARCH),
    result: itemsOf(REFERENCE),
  },
} satisfies RouteTable;
