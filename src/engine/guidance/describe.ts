import { type Actor, rolesOf, withinOf } from '../../core/access/actor.ts';
import { isWritable } from '../../core/access/editable.ts';
import { isLinkable } from '../../core/access/links.ts';
import { holdsOrganisation, isOrganisation } from '../../core/access/organisations.ts';
import { type Permissions, permissionsOf } from '../../core/access/permissions.ts';
import type { ConstantView, EntityView, FieldView } from '../../core/api/application.ts';
import { evaluateConstant } from '../../core/expression/evaluate.ts';
import { fieldsReadBy } from '../../core/expression/reads.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { isFreeText } from '../../core/fields/traits.ts';
import { DOCUMENT_FORMATS } from '../../core/model/document.ts';
import { constantsEditableBy } from '../../core/model/editable-constants.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Model, type Named } from '../../core/model/model.ts';
import { ACTIONS } from '../../core/model/names.ts';
import { statesOnwardsOf } from '../../core/model/waiting.ts';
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
    hasFixedRows:
      (field.fields && initial && field.min && field.min.source === field.max?.source) || undefined,
    fields: field.fields?.map((cell) => fieldView(cell, reach)),
  };
}

function asStepOfWithin(entity: Entity, field: Field, isNarrowed: boolean): Partial<FieldView> {
  if (field.name !== entity.within?.path[0]) return {};
  if (!holdsOrganisation(entity, field)) return { within: 'parent' };
  return { within: 'organisation', updatable: false, ...(isNarrowed && { isChosen: true }) };
}

const orNothing = (items: string[]) => (items.length > 0 ? items : undefined);

function titleFieldOf({ entities }: Model, entity: Entity): string | undefined {
  return entity.title
    .flatMap((part) => (typeof part === 'string' ? [] : fieldsReadBy(entities, part.root)))
    .find(({ field }) => entity.fields.includes(field) && isFreeText(field) && isWritable(field))
    ?.field.name;
}

function entityView(
  model: Model,
  entity: Entity,
  permissions: Permissions,
  isNarrowed: boolean,
): EntityView {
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
    titleField: can.includes('create') ? titleFieldOf(model, entity) : undefined,
    isOrganisation: isOrganisation(model.entities, entity.name) || undefined,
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
      onwards: orNothing(statesOnwardsOf(model, entity, transition)),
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
      ...entityView(model, entity, permissions, withinOf(actor) !== undefined),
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
