import { constantExpression } from '../../core/expression/literals.ts';
import type { Type } from '../../core/expression/tree.ts';
import { INTEGER, itemType } from '../../core/expression/types.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import type { FieldType } from '../../core/fields/field-types.ts';
import { isFreeText, traitsOf } from '../../core/fields/traits.ts';
import { ENGLISH } from '../../core/messages/catalogue.ts';
import {
  type EditableConstant,
  firstValueOf,
  isEditableConstant,
  readConstant,
  writeConstant,
} from '../../core/model/editable-constants.ts';
import type { Field } from '../../core/model/entity.ts';
import { type Constant, DEFAULT_LIMITS, findNamed, type Model } from '../../core/model/model.ts';
import type { constant } from '../keys/constants.ts';
import { quote } from '../reporter.ts';
import type { YamlNode } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { checkBounds } from './bounds.ts';
import { type Context, distinct, refuseKeys, resolve } from './context.ts';
import { FAULTY } from './expressions.ts';
import { isExpression, valueFrom } from './values.ts';

type ConstantDraft = ValueOf<typeof constant>;

const DEFAULT_TEXT_LENGTH = 2000;
/** As a field of type `decimal` has. */
const DEFAULT_SCALE = 2;

/** Gives the constant as it is, unless its draft has `editableBy`. */
export function withEditors(context: Context, built: Constant, draft: ConstantDraft): Constant {
  if (!draft.keys.editableBy) {
    const help = 'Bounds hold for those who edit a constant. Name them in `editableBy`.';
    refuseKeys(context, draft, ['min', 'max'], 'without `editableBy`', help);
    return built;
  }
  if (Object.hasOwn(DEFAULT_LIMITS, built.name)) {
    const help = 'A limit changes with the specification.';
    refuseKeys(context, draft, ['editableBy'], 'on a built-in limit', help);
    return built;
  }
  const field = fieldFor(built, draft.type);
  const written = itemType(built.type);
  const item = written.kind === 'number' ? { ...written, scale: field.scale ?? 0 } : written;
  const measure = isFreeText(field) ? INTEGER : item;
  field.min = boundFrom(context, draft.min, measure);
  field.max = boundFrom(context, draft.max, measure);
  if (isFreeText(field)) field.max ??= constantExpression(INTEGER, String(DEFAULT_TEXT_LENGTH));
  checkBounds(context, field, draft.keys.min ?? draft.span);
  const editors = draft.editableBy?.map((name) => resolve(context, name, context.roles, 'role'));
  const editable: EditableConstant = {
    ...built,
    type: built.type.kind === 'list' ? { kind: 'list', item } : item,
    editableBy: distinct(editors?.map((role) => role?.name) ?? []),
    field,
  };
  return editable;
}

/** A constant has no currency, so an amount of money is typed as any decimal is. */
function fieldFor({ name, label, help, type }: Constant, declared: FieldType | undefined): Field {
  const item = itemType(type);
  const plain = { name, label, help, required: true, unique: false, readonly: false };
  if (item.kind !== 'number') return { ...plain, type: declared ?? (item.kind as FieldType) };
  const isWhole = declared ? traitsOf({ type: declared }).isWhole : item.scale === 0;
  if (isWhole) return { ...plain, type: 'integer' };
  const scale = Math.max(item.scale, DEFAULT_SCALE);
  return { ...plain, type: item.shownAs ?? 'decimal', scale };
}

function boundFrom(context: Context, node: YamlNode | undefined, type: Type) {
  if (node && isExpression(node)) {
    const message = 'The bound of a constant is a literal.';
    return context.reporter.error(node.span, 'invalid-value', message, 'Write the value itself.');
  }
  const bound = node && valueFrom({ context, variables: {} }, node, type);
  return bound === FAULTY ? undefined : bound;
}

/** What can only be checked once the roles are built: who edits, and whether the first value fits. */
export function checkEditableConstants(
  { reporter, constants }: Context,
  drafts: NamedDraft<ConstantDraft>[],
  { purpose, roles }: Pick<Model, 'purpose' | 'roles'>,
): void {
  for (const { name, draft } of drafts) {
    const constant = findNamed(constants, name.value);
    if (!draft || !constant || !isEditableConstant(constant)) continue;
    for (const { value, span } of draft.editableBy ?? []) {
      const role = findNamed(roles, value);
      if (!role || (role.name !== 'public' && !role.heldThrough && !role.byLink)) continue;
      const help = 'Name a role that an administrator assigns.';
      reporter.error(span, 'invalid-value', `${quote(value)} cannot edit a constant.`, help);
    }
    const first = writeConstant(constant, { [constant.name]: firstValueOf(constant) });
    const read = readConstant(first, constant, purpose);
    if (!(read instanceof FieldFault)) continue;
    const message = `${quote(constant.name)} ${read.complaint(ENGLISH)}.`;
    const help = 'Its first value must be one that its editors could give.';
    reporter.error((draft.value ?? name).span, 'invalid-value', message, help);
  }
}
