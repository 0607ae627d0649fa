import { type Actor, isVisitor, rolesOf, withinOf } from '../../core/access/actor.ts';
import { isWritable } from '../../core/access/editable.ts';
import { isLinkable } from '../../core/access/links.ts';
import { holdsOrganisation } from '../../core/access/organisations.ts';
import { type Permissions, permissionsOf } from '../../core/access/permissions.ts';
import type { ConstantView, EntityView, FieldView } from '../../core/api/application.ts';
import { evaluateConstant } from '../../core/expression/evaluate.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { byKind } from '../../core/kinds.ts';
import { DOCUMENT_FORMATS } from '../../core/model/document.ts';
import { constantsEditableBy } from '../../core/model/editable-constants.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Model, type Named } from '../../core/model/model.ts';
import { ACTIONS } from '../../core/model/names.ts';
import type { Screen } from '../../core/model/screen.ts';
import { contentOf, type RecordSource, sourceOfTile } from '../../core/model/screen-kinds.ts';
import { plainText } from '../../core/values/format.ts';

// The model as far as it concerns one actor.

type Reach = Pick<FieldView, 'readable' | 'creatable' | 'updatable'>;

export const namedOnly = ({ name, label, help }: Named): Named => ({ name, label, help });

function fixedBound(bound: Expression | undefined): string | undefined {
  const value = bound && evaluateConstant(bound.root);
  return bound && value !== undefined && value !== null
    ? plainText(value, bound.root.type)
    : undefined;
}

export function fieldView(field: Field, reach: Reach): FieldView {
  const {
    default: initial,
    when,
    compute,
    where: _where,
    was: _was,
    position: _position,
    ...plain
  } = field;
  return {
    ...plain,
    computed: compute !== undefined,
    conditional: when !== undefined,
    hasDefault: initial !== undefined,
    readable: reach.readable,
    creatable: reach.creatable && isWritable(field),
    updatable: reach.updatable && isWritable(field),
    min: fixedBound(field.min),
    max: fixedBound(field.max),
    fields: field.fields?.map((cell) => fieldView(cell, reach)),
  };
}

function asStepOfWithin(entity: Entity, field: Field, isNarrowed: boolean): Partial<FieldView> {
  if (field.name !== entity.within?.path[0]) return {};
  if (!holdsOrganisation(entity, field)) return { within: 'parent' };
  return { within: 'organisation', updatable: false, ...(isNarrowed && { isChosen: true }) };
}

function entityView(entity: Entity, permissions: Permissions, isNarrowed: boolean): EntityView {
  const covers = (action: string, field: Field) =>
    permissions.covering(entity.name, action, field.name).length > 0;
  const transitions = entity.lifecycle?.transitions;
  const actions = [...ACTIONS, ...(transitions ?? []).map((transition) => transition.name)];
  const can = actions.filter((action) => permissions.has(entity.name, action));
  const fields = entity.fields
    .map((field) => ({
      ...fieldView(field, {
        readable: covers('read', field),
        creatable: covers('create', field),
        updatable: covers('update', field),
      }),
      ...asStepOfWithin(entity, field, isNarrowed),
    }))
    .filter((field) => field.readable || field.creatable || field.updatable);
  return {
    ...namedOnly(entity),
    plural: entity.plural,
    can,
    listed: permissions.lists(entity.name),
    fields,
    states: entity.lifecycle?.states.map(({ position: _position, editable, ...state }) => ({
      ...state,
      was: [],
      editable: Array.isArray(editable)
        ? editable.filter((name) => findNamed(fields, name))
        : editable,
    })),
    transitions: transitions?.map((transition) => ({
      ...namedOnly(transition),
      from: transition.from,
      to: [...new Set(transition.to?.map((branch) => branch.state))],
      input: can.includes(transition.name)
        ? transition.input.map((field) =>
            fieldView(field, { readable: true, creatable: true, updatable: true }),
          )
        : [],
      confirm: transition.confirm,
      opens: transition.open && (true as const),
    })),
    documents: can.includes('read')
      ? entity.documents?.map((document) => ({
          ...namedOnly(document),
          format: DOCUMENT_FORMATS[document.kind].name,
        }))
      : undefined,
  };
}

export function describeEntities(model: Model, actor: Actor): EntityView[] {
  const permissions = permissionsOf(model, actor);
  return model.entities
    .map((entity) => ({
      ...entityView(entity, permissions, withinOf(actor) !== undefined),
      ...(isLinkable(model, entity.name) &&
        permissions.has(entity.name, 'update') && { managesLinks: true }),
    }))
    .filter((view) => view.can.length > 0);
}

export function describeConstants(model: Model, actor: Actor): ConstantView[] {
  return constantsEditableBy(model, rolesOf(actor)).map(({ field, type }) => ({
    ...fieldView(field, { readable: true, creatable: false, updatable: true }),
    isList: type.kind === 'list',
  }));
}

/** Tells of a field whether some grant lets this actor read it. */
const readableIn = (entity: string, permissions: Permissions) => (field: string) =>
  permissions.covering(entity, 'read', field).length > 0;

function isOpen({ entity, action, needs }: RecordSource, permissions: Permissions): boolean {
  if (action === 'create') return permissions.has(entity, action);
  return ['id', ...needs].every(readableIn(entity, permissions));
}

/** The screen without the parts that this actor can never read. */
const withoutHiddenParts = byKind<Screen, Screen, [Permissions]>({
  table: (table, permissions) => {
    const isReadable = readableIn(table.entity, permissions);
    return {
      ...table,
      columns: table.columns?.filter(isReadable),
      filters: table.filters.filter(isReadable),
      totals: table.totals.filter((total) => total.of === 'count' || isReadable(total.field)),
    };
  },
  board: (board, permissions) => ({
    ...board,
    show: board.show.filter(readableIn(board.entity, permissions)),
  }),
  calendar: (calendar) => calendar,
  record: (page, permissions) => ({
    ...page,
    sections: page.sections?.map((section) => ({
      ...section,
      fields: section.fields.filter(readableIn(page.entity, permissions)),
    })),
  }),
  // The server renders the closing text, so the browser only learns that there is one.
  form: (form) => ({ ...form, done: form.done && [] }),
  dashboard: (dashboard, permissions) => ({
    ...dashboard,
    tiles: dashboard.tiles.filter((tile) => isOpen(sourceOfTile(tile), permissions)),
  }),
  page: (page) => page,
});

export function describeScreens(model: Model, actor: Actor): Screen[] {
  const roles = rolesOf(actor);
  const permissions = permissionsOf(model, actor);
  function isShown(screen: Screen): boolean {
    if (screen.for && !screen.for.some((role) => roles.includes(role))) return false;
    const { sources } = contentOf(screen);
    // Without records there is no grant to say who may see it, so visitors need to be named in `for`.
    if (sources.length === 0) return screen.for !== undefined || !isVisitor(actor);
    return sources.some((source) => isOpen(source, permissions));
  }
  return model.screens
    .filter(isShown)
    .map(({ position: _position, ...screen }) => withoutHiddenParts(screen, permissions));
}
