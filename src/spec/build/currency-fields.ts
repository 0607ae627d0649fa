import type { Expression, Node, Type } from '../../core/expression/tree.ts';
import { fieldsOf, inputType, recordType, typeOfField } from '../../core/expression/types.ts';
import { isSingleReference, traitsOf } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { quote, type Span } from '../reporter.ts';
import { type Context, resolve } from './context.ts';
import type { EntityOutline } from './entity-outline.ts';
import type { FieldOutline } from './field-outline.ts';

// Checks `currency: =record.invoice.currency`, and gives the money field the expression for it.

/** The variables at which a path may start, with their fields. */
type Roots = Map<string, { type: Type; fields: Field[] }>;

function whyUnsuitable(field: Field, isLast: boolean): string | undefined {
  if (isLast && !traitsOf(field).isCurrency) return `is of type ${field.type}, not currency`;
  if (!isLast && !isSingleReference(field)) return `is of type ${field.type}, not ref`;
  if (!field.required) return 'must be required, so that no amount is without a currency';
  return field.when && 'has a `when`, so an amount could be without a currency';
}

function currencyAt(
  context: Context,
  entity: Entity,
  roots: Roots,
  { value: source, span }: { value: string; span: Span },
): Expression | undefined {
  const { reporter, entities } = context;
  const [name = '', ...names] = source.split('.');
  const start = roots.get(name);
  if (!start) {
    const help = `In scope: ${[...roots.keys()].join(', ')}.`;
    return reporter.error(span, 'not-in-scope', `${quote(name)} is not available here.`, help);
  }
  if (name !== 'record' && names.length > 1) {
    const message = `After ${quote(name)} comes its own currency field, and no reference.`;
    return reporter.error(span, 'invalid-value', message, 'Start the path at `record`.');
  }
  let root: Node = { kind: 'variable', name, type: start.type };
  let [{ fields }, owner] = [start, name === 'record' ? entity.name : quote(name)];
  for (const [at, value] of names.entries()) {
    const field = resolve(context, { value, span }, fields, 'field', owner);
    if (!field) return undefined;
    const why = whyUnsuitable(field, at === names.length - 1);
    if (why) return reporter.error(span, 'unsuitable-field', `${quote(value)} ${why}.`);
    root = { kind: 'member', target: root, name: value, type: typeOfField(field, entity.name) };
    [fields, owner] = [fieldsOf(entities, root.type), field.to ?? ''];
  }
  return { source, root };
}

function addTo(context: Context, entity: Entity, outlines: FieldOutline[], roots: Roots): void {
  for (const { field, draft, rows } of outlines) {
    if (field.currencyPath && draft.currency) {
      const path = { value: field.currencyPath, span: draft.currency.span };
      field.currencyValue = currencyAt(context, entity, roots, path);
    }
    if (!field.fields) continue;
    const type: Type = roots.has('input')
      ? inputType(field.fields, entity.name)
      : { kind: 'line', entity: entity.name, field: field.name };
    addTo(context, entity, rows, new Map(roots).set('line', { type, fields: field.fields }));
  }
}

export function addCurrencies(context: Context, outlines: EntityOutline[]): void {
  for (const { entity, fields, lifecycle } of outlines) {
    const roots: Roots = new Map();
    roots.set('record', { type: recordType(entity.name), fields: entity.fields });
    addTo(context, entity, fields, roots);
    for (const { transition, input } of lifecycle?.transitions ?? []) {
      const asked = { type: inputType(transition.input, entity.name), fields: transition.input };
      addTo(context, entity, input, new Map(roots).set('input', asked));
    }
  }
}
