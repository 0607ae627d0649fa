import { isInverse, isReference } from '../../core/fields/traits.ts';
import { messagesFor } from '../../core/messages/catalogue.ts';
import { builtInFields } from '../../core/model/built-in-fields.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed, type Named } from '../../core/model/model.ts';
import type { entity as entityKeys } from '../keys/entities.ts';
import type { SpecificationDraft } from '../keys/specification.ts';
import { quote } from '../reporter.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, distinct, namedFrom, refuseKeys, resolve, resolveField } from './context.ts';
import { type FieldOutline, outlineFields } from './field-outline.ts';
import { type LifecycleOutline, outlineLifecycles } from './lifecycle-outline.ts';
import { checkFormerNames, reportReserved, withoutCaseClashes } from './names.ts';

export interface EntityOutline {
  entity: Entity;
  /** Absent on a User that is not declared. */
  draft?: ValueOf<typeof entityKeys>;
  fields: FieldOutline[];
  lifecycle?: LifecycleOutline;
}

/** Every entity with the names and types of its parts, which is all that expressions need. */
export function outlineEntities(context: Context, spec: SpecificationDraft): EntityOutline[] {
  const drafts = withoutCaseClashes(context, spec.entities ?? [], []).filter(({ name, draft }) => {
    if (name.value !== 'User' && name.value.toLowerCase() === 'user') {
      if (!context.reporter.isExcused(name.value)) reportReserved(context, name, 'Write `User`.');
      return false;
    }
    if (findNamed(context.constants, name.value)) {
      const message = `${quote(name.value)} is the name of a constant too.`;
      context.reporter.error(name.span, 'duplicate-name', message, 'Rename one of them.');
    }
    return draft?.fields ?? context.reporter.suppressUsesOf(name.value);
  });
  checkFormerNames(context, drafts, ['User']);
  const entityNames = [...new Set(['User', ...drafts.map(({ name }) => name.value)])];
  const lifecycles = outlineLifecycles(context, spec.lifecycles ?? [], entityNames);

  const { labels } = messagesFor(spec.purpose?.locale ?? 'en');

  const isAssignable = (role: Named) =>
    role.name !== 'public' &&
    !spec.roles?.some(
      ({ name, draft }) =>
        name.value === role.name && (draft?.keys.heldThrough ?? draft?.keys.byLink),
    );

  function outline(named: Named, draft?: EntityOutline['draft']): EntityOutline {
    const isUser = named.name === 'User';
    const lifecycle = lifecycles.get(named.name);
    const fields = outlineFields(context, draft?.fields ?? [], { entityNames, isUser });
    if (draft && isUser) refuseKeys(context, draft, ['number', 'was'], 'on User');
    else if (draft?.number?.pattern) checkSeries(context, draft.number.pattern);
    const transitions = lifecycle?.lifecycle.transitions ?? [];
    const numberOn = draft?.number?.on?.map(
      (name) => resolve(context, name, transitions, 'transition', named.name)?.name,
    );
    const builtIn = builtInFields({
      labels: labels.fields,
      numbered: draft?.keys.number !== undefined,
      states: lifecycle?.draft.states && lifecycle.lifecycle.states.map(asOption),
      roles: isUser ? context.roles.filter(isAssignable).map(asOption) : undefined,
    });
    const own =
      isUser && !draft?.label ? labels.user : { label: named.label, plural: pluralOf(named.label) };
    const entity: Entity = {
      ...named,
      label: own.label,
      plural: draft?.plural ?? own.plural,
      title: [],
      number: draft?.number?.pattern?.value,
      numberOn: numberOn && distinct(numberOn),
      unique: [],
      was: draft?.was?.value,
      fields: [...builtIn, ...fields.map(({ field }) => field)],
      lifecycle: lifecycle?.lifecycle,
      rules: [],
    };
    return { entity, draft, fields, lifecycle };
  }

  const outlines = drafts.map(({ name, draft }) => outline(namedFrom(name, draft), draft));
  if (!outlines.some(({ entity }) => entity.name === 'User')) {
    outlines.push(outline({ name: 'User', label: 'User' }));
  }
  context.entities = outlines.map(({ entity }) => entity);
  for (const own of outlines) {
    own.fields = own.fields.filter((field) => linkRelated(context, own.entity, field, outlines));
  }
  return outlines;
}

function asOption({ name, label }: Named) {
  return { value: name, label };
}

function pluralOf(label: string): string {
  if (/[^aeiou]y$/i.test(label)) return `${label.slice(0, -1)}ies`;
  if (label === 'Person') return 'People';
  return /(s|x|z|ch|sh)$/.test(label) ? `${label}es` : `${label}s`;
}

function checkSeries({ reporter }: Context, series: Scalar): void {
  const help = 'Write it as in EXP-{year}-{0000}.';
  const odd = /\{(?!(year|0{1,12})\})[^{}]*\}?|(?<!\{(year|0{1,12}))\}/.exec(series.value);
  if (odd) {
    const span = spanWithin(series, odd.index, odd.index + odd[0].length);
    reporter.error(span, 'invalid-value', 'A series knows only {year} and {0000}.', help);
  } else if (series.value.match(/\{0+\}/g)?.length !== 1) {
    reporter.error(series.span, 'invalid-value', 'A series needs exactly one counter.', help);
  }
}

/** Returns false if a related field points nowhere. The caller then removes the field. */
function linkRelated(
  context: Context,
  entity: Entity,
  { field, draft: { from } }: FieldOutline,
  outlines: EntityOutline[],
): boolean {
  if (!isInverse(field)) return true;
  const parts = from && splitAtDot(context, from, 'Entity.field, as in `Order.customer`');
  const other = resolve(context, parts?.[0], context.entities, 'entity');
  const source =
    other &&
    resolveField(context, parts?.[1], other, (candidate) => {
      if (!isReference(candidate) || candidate.to !== entity.name) {
        return `is not a ref or refs field that points to ${entity.name}`;
      }
      const fields = outlines.find((outline) => outline.entity === other)?.fields;
      const isComputed = fields?.find((own) => own.field === candidate)?.draft.keys.compute;
      return isComputed && 'is computed; a related field needs a reference that is written';
    });
  field.to = other?.name;
  field.from = source?.name;
  if (source) return true;
  entity.fields = entity.fields.filter((own) => own !== field);
  return context.reporter.suppressUsesOf(field.name) ?? false;
}

export function splitAtDot(context: Context, scalar: Scalar, expected: string) {
  const { value, span } = scalar;
  const dot = value.indexOf('.');
  if (dot < 1 || dot === value.length - 1) {
    const message = `Expected ${expected}, but this is ${quote(value)}.`;
    return context.reporter.error(span, 'invalid-value', message);
  }
  return [
    { value: value.slice(0, dot), span: spanWithin(scalar, 0, dot) },
    { value: value.slice(dot + 1), span: spanWithin(scalar, dot + 1, value.length) },
  ] as const;
}
