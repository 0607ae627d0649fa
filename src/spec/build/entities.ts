import type { Template } from '../../core/expression/tree.ts';
import { recordType, typeOfField } from '../../core/expression/types.ts';
import { takesKey, traitsOf } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { checkComputedFields } from './computed.ts';
import { type Context, resolveFields, scopeOf } from './context.ts';
import type { EntityOutline } from './entity-outline.ts';
import { templateOf } from './expressions.ts';
import { addFieldExpressions } from './field-expressions.ts';
import { whyNotUnique } from './field-kinds.ts';
import type { FieldOutline } from './field-outline.ts';
import { warnIfMeantAsField } from './taken-as-text.ts';
import { addWithin } from './within.ts';

export function completeEntities(context: Context, outlines: EntityOutline[]): void {
  addWithin(context, outlines);
  for (const { entity, draft, fields } of outlines) {
    addFieldExpressions(context, entity, fields);
    const scope = scopeOf(context, entity);
    entity.title = draft?.title ? templateOf(scope, draft.title) : defaultTitle(entity);
    if (draft?.title) warnIfMeantAsField(scope, draft.title, entity);
  }
  checkComputedFields(context, outlines);
  for (const { entity, draft, fields } of outlines) {
    for (const names of draft?.unique ?? []) {
      addUnique(entity, resolveFields(context, names, entity, whyNotUnique));
    }
    addIgnoreCase(context, fields, entity.unique.flat());
  }
}

/** `combined` names the fields that are part of a unique combination. */
function addIgnoreCase(context: Context, outlines: FieldOutline[], combined: string[]): void {
  for (const { field, draft, rows } of outlines) {
    addIgnoreCase(context, rows, []);
    const span = draft.keys.ignoreCase;
    if (!span || !draft.ignoreCase || !takesKey(field, 'ignoreCase')) continue;
    if (field.unique || combined.includes(field.name)) field.ignoreCase = true;
    else {
      const message = `\`ignoreCase\` does nothing here, since \`${field.name}\` is not unique.`;
      const help = 'Add `unique: true`. To compare without case in an expression, use `lower()`.';
      context.reporter.warning(span, 'unused-key', message, help);
    }
  }
}

function addUnique(entity: Entity, names: string[]): void {
  const only = names.length === 1 && findNamed(entity.fields, names[0] ?? '');
  const isRepeat = entity.unique.some((known) => known.join() === names.join());
  if (only) only.unique = true;
  else if (!isRepeat) entity.unique.push(names);
}

function defaultTitle(entity: Entity): Template {
  // Built-in fields are listed first, so `number` and User's `name` win over the author's fields.
  const [field, next] = entity.fields.filter((each) => traitsOf(each).isName && each.name !== 'id');
  if (!field) return [entity.label];
  const target = { kind: 'variable', name: 'record', type: recordType(entity.name) } as const;
  const type = typeOfField(field, entity.name);
  const left = { kind: 'member', target, name: field.name, type } as const;
  if (!entity.numberOn || !next) return [{ source: `record.${field.name}`, root: left }];
  // Until it has a number, a record is called what it would be without a series.
  const root = { kind: 'coalesce', type, left, right: { ...left, name: next.name } } as const;
  return [{ source: `coalesce(record.number, record.${next.name})`, root }];
}
