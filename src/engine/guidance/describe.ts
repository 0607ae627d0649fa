import { type Actor, personOf } from '../../core/access/actor.ts';
import { isWritable } from '../../core/access/editable.ts';
import { type Permissions, permissionsOf } from '../../core/access/permissions.ts';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import { evaluateConstant } from '../../core/expression/evaluate.ts';
import type { Expression } from '../../core/expression/tree.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Model, type Named } from '../../core/model/model.ts';
import { ACTIONS } from '../../core/model/names.ts';
import type { Measure, Screen } from '../../core/model/screen.ts';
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

function fieldView(field: Field, reach: Reach): FieldView {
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

function entityView(entity: Entity, permissions: Permissions): EntityView {
  const covers = (action: string, field: Field) =>
    permissions.covering(entity.name, action, field.name).length > 0;
  const transitions = entity.lifecycle?.transitions;
  const actions = [...ACTIONS, ...(transitions ?? []).map((transition) => transition.name)];
  const can = actions.filter((action) => permissions.has(entity.name, action));
  const fields = entity.fields
    .map((field) =>
      fieldView(field, {
        readable: covers('read', field),
        creatable: covers('create', field),
        updatable: covers('update', field),
      }),
    )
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
    })),
  };
}

export function describeEntities(model: Model, actor: Actor): EntityView[] {
  const permissions = permissionsOf(model, actor);
  return model.entities
    .map((entity) => entityView(entity, permissions))
    .filter((view) => view.can.length > 0);
}

/** The screen without what this actor can never read; nothing if that is all of it. */
function trimmed(screen: Screen, permissions: Permissions): Screen | undefined {
  if (screen.kind === 'page') return screen;
  const reads = (entity: string) => (name: string) =>
    permissions.covering(entity, 'read', name).length > 0;
  const measurable = (entity: string) => (measure: Measure) =>
    measure.of === 'count' || reads(entity)(measure.field);
  if (screen.kind === 'dashboard') {
    const tiles = screen.tiles.filter(
      ({ entity, measure, by }) => reads(entity)(by ?? 'id') && measurable(entity)(measure),
    );
    return tiles.length > 0 ? { ...screen, tiles } : undefined;
  }
  const isReadable = reads(screen.entity);
  if (screen.kind === 'form')
    return permissions.has(screen.entity, 'create')
      ? { ...screen, done: screen.done && [] }
      : undefined;
  if (!isReadable('id')) return undefined;
  switch (screen.kind) {
    case 'table':
      return {
        ...screen,
        columns: screen.columns?.filter(isReadable),
        filters: screen.filters.filter(isReadable),
        totals: screen.totals.filter(measurable(screen.entity)),
      };
    case 'board':
      return isReadable(screen.by)
        ? { ...screen, show: screen.show.filter(isReadable) }
        : undefined;
    case 'calendar':
      return isReadable(screen.start) ? screen : undefined;
    case 'record':
      return {
        ...screen,
        sections: screen.sections?.map((section) => ({
          ...section,
          fields: section.fields.filter(isReadable),
        })),
      };
  }
}

export function describeScreens(model: Model, actor: Actor): Screen[] {
  const roles = ['public', ...(personOf(actor)?.roles ?? [])];
  // A page has no entity to say who may see it, so visitors get only those meant for them.
  const isFor = (screen: Screen) =>
    screen.for?.some((role) => roles.includes(role)) ??
    (screen.kind !== 'page' || actor !== 'visitor');
  return model.screens
    .filter(isFor)
    .flatMap(
      ({ position: _position, ...screen }) => trimmed(screen, permissionsOf(model, actor)) ?? [],
    );
}
