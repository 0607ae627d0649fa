import type { EntityView } from '../application.ts';
import { CURRENCIES } from '../record-schemas.ts';
import type { AvailableActions, Home, HomeSection, Preview } from '../records.ts';
import { granted, type RouteTable } from '../route.ts';
import {
  arrayOf,
  component,
  described,
  either,
  FLAG,
  INTEGER,
  mapOf,
  object,
  oneOf,
  optional,
  orNull,
  TEXT,
  TEXT_OR_NULL,
  unchecked,
} from '../schema.ts';
import { RECORD, SUMMARY } from './records.ts';
import { FAULT, itemsOf, REFERENCE, SEARCH, VALUE } from './shapes.ts';

const AVAILABLE_ACTIONS = component<AvailableActions>('_Standing', {
  editable: arrayOf(TEXT),
  transitions: arrayOf(
    object({
      name: TEXT,
      blocked: orNull(
        either(
          object({ reason: oneOf(['notGranted', 'condition']) }),
          object({ reason: oneOf(['rule']), message: TEXT }),
        ),
      ),
      roles: arrayOf(TEXT),
      people: arrayOf(REFERENCE),
      system: orNull(oneOf(['timer', 'auto', 'call'])),
      dueAt: TEXT_OR_NULL,
      confirm: optional(TEXT),
    }),
  ),
});

const PREVIEW = component<Preview>('_Preview', {
  values: mapOf(VALUE),
  hidden: arrayOf(TEXT),
  currencies: optional(CURRENCIES),
  errors: arrayOf(FAULT),
});

const HOME_SECTION = component<HomeSection>('_HomeSection', {
  entity: TEXT,
  where: TEXT,
  items: arrayOf(RECORD),
  more: FLAG,
  count: optional(INTEGER),
});

const HOME = component<Home>('_Home', {
  waiting: arrayOf(HOME_SECTION),
  mine: arrayOf(HOME_SECTION),
  activity: arrayOf(object({ ...SUMMARY, at: TEXT_OR_NULL, by: orNull(REFERENCE), action: TEXT })),
});

/** A form as it is being filled in. */
const FORM = {
  id: optional(TEXT, 'The record, unless it is new'),
  transition: optional(TEXT, 'The transition whose input the values are'),
  form: optional(TEXT, 'For a new record: the address of the form screen'),
  values: optional(unchecked({ type: 'object' })),
};

const hasForms = (entities: EntityView[]) =>
  entities.some(({ can, transitions = [] }) =>
    ['create', 'update', ...transitions.map(({ name }) => name)].some((it) => can.includes(it)),
  );

/** What an interface asks in order to guide its user, as it evaluates no rule itself. */
export const GUIDANCE_ROUTES = {
  'GET /api/records/:entity/:id/standing': {
    id: 'standing{Entity}',
    summary: 'What can happen next: {label}',
    offered: granted('read'),
    result: AVAILABLE_ACTIONS,
  },
  'GET /api/records/:entity/:id/readers': {
    id: 'mentionable{Entity}',
    summary: 'Who can be mentioned on: {label}',
    offered: granted('read', 'comment'),
    query: object(SEARCH),
    result: itemsOf(REFERENCE),
  },
  'POST /api/preview/:entity': {
    id: 'preview{Entity}',
    summary: 'What a form would save: {label}',
    description: 'Stores nothing, and answers 200 even if the values would be refused.',
    offered: hasForms,
    body: object(FORM),
    result: PREVIEW,
  },
  'POST /api/options/:entity': {
    id: 'options{Entity}',
    summary: 'What a reference may be set to: {label}',
    offered: hasForms,
    body: object({
      field: described(TEXT, 'As `customer` or `lines.product`'),
      ...SEARCH,
      line: optional(INTEGER, 'The index of the row, for a field of lines'),
      ...FORM,
    }),
    result: itemsOf(REFERENCE),
  },
  'GET /api/home': { id: 'getHome', summary: "The caller's home page", result: HOME },
} satisfies RouteTable;
