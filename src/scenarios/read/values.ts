import type { Type } from '../../core/expression/tree.ts';
import { DATE, DATETIME, typeOfField } from '../../core/expression/types.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { readValue } from '../../core/fields/read-value.ts';
import { holdsFiles, isFlag, traitsOf } from '../../core/fields/traits.ts';
import { ENGLISH } from '../../core/messages/catalogue.ts';
import type { Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { suggestion } from '../../core/suggest.ts';
import { Decimal } from '../../core/values/decimal.ts';
import type { Value } from '../../core/values/value.ts';
import { resolve } from '../../spec/build/context.ts';
import { expressionAfterEquals, isExpression } from '../../spec/build/values.ts';
import { quote } from '../../spec/reporter.ts';
import { booleanOf, isNull, type Scalar, type YamlNode } from '../../spec/yaml/node.ts';
import type { NamedDraft } from '../../spec/yaml/shape.ts';
import type { Entry, Given } from '../scenario.ts';
import { attachmentFrom, inlineFileFrom } from './attachments.ts';
import { isName, type ReadContext, resolveName } from './names.ts';

export const literal = (value: Value): Given => ({ kind: 'literal', value });

/** Stands for a value that was at fault. A file with a fault is never played. */
const FAULTY = literal(null);

const CLOCK = { now: DATETIME, today: DATE };

/** It reads constants and `variables`, and no records. */
export function expressionFrom(
  reading: ReadContext,
  node: Scalar,
  type?: Type,
  variables: Record<string, Type> = CLOCK,
) {
  return expressionAfterEquals({ context: { ...reading, entities: [] }, variables }, node, type);
}

/** What a step's values belong to: an entity, a row or a transition's input. */
interface Owner {
  name: string;
  fields: readonly Field[];
}

/**
 * `error` is the code that the step must be refused with. Such a step may hold what no field takes,
 * since turning that down may be the very thing it tests.
 */
export function entriesFrom(
  reading: ReadContext,
  drafts: NamedDraft<YamlNode>[] = [],
  owner: Owner,
  error?: string,
): Entry[] {
  return drafts.flatMap(({ name, draft }) => {
    if (draft && error === 'UNKNOWN_FIELD' && !findNamed(owner.fields, name.value)) {
      return { name: name.value, value: jsonFrom(reading, draft) };
    }
    const field = resolve(reading, name, owner.fields, 'field', owner.name);
    if (!field || !draft) return [];
    return { name: field.name, value: fieldValueFrom(reading, draft, field, error) };
  });
}

/** The field that each item of a list would fit, if `field` holds a list. */
export function itemField(field: Field): Field | undefined {
  const type = traitsOf(field).itemType;
  return type && { ...field, type };
}

export function fieldValueFrom(
  reading: ReadContext,
  node: YamlNode,
  field: Field,
  error?: string,
): Given {
  if (isNull(node)) return literal(null);
  const item = itemField(field);
  if (!item) return singleFrom(reading, node, field, error);
  if (node.kind === 'scalar' && isExpression(node) && field.options)
    return computed(reading, node, field);
  const nodes = node.kind === 'sequence' ? node.items : [node];
  return { kind: 'list', items: nodes.map((each) => singleFrom(reading, each, item, error)) };
}

function computed(reading: ReadContext, node: Scalar, field: Field): Given {
  return { kind: 'expression', expression: expressionFrom(reading, node, typeOfField(field, '')) };
}

function singleFrom(reading: ReadContext, node: YamlNode, field: Field, error?: string): Given {
  if (node.kind === 'faulty') return FAULTY;
  if (field.fields && node.kind === 'mapping') {
    const drafts = node.entries.map(({ key, value }) => ({ name: key, draft: value }));
    const owner = { name: `A row of ${field.name}`, fields: field.fields };
    return { kind: 'map', entries: entriesFrom(reading, drafts, owner, error) };
  }
  if (holdsFiles(field) && node.kind === 'mapping') return inlineFileFrom(reading, node) ?? FAULTY;
  if (field.fields || node.kind !== 'scalar') {
    if (error === 'WRONG_TYPE') return jsonFrom(reading, node);
    const wanted = field.fields ? 'rows, each a map from fields to values' : 'a single value here';
    reading.reporter.error(node.span, 'wrong-shape', `${quote(field.name)} takes ${wanted}.`);
    return FAULTY;
  }
  if (field.to) return referenceFrom(reading, node, field, error);
  if (holdsFiles(field)) return attachmentFrom(reading, node) ?? FAULTY;
  if (isExpression(node)) return computed(reading, node, field);
  const value = (isFlag(field) ? booleanOf(node) : undefined) ?? node.value;
  const read = readValue(value, field, false);
  if (read instanceof FieldFault && !error) {
    const options = field.options?.map((option) => option.value);
    reading.reporter.error(
      node.span,
      options ? 'unknown-option' : 'invalid-literal',
      `${quote(field.name)} ${read.complaint(ENGLISH)}, but this is ${quote(node.value)}.`,
      options ? suggestion(node.value, options) : helpForExpression(reading, node.value),
    );
  }
  return literal(value);
}

function helpForExpression({ constants }: ReadContext, text: string): string | undefined {
  const [name = '', opensCall] = /^(\w+)(\()?/.exec(text)?.slice(1) ?? [];
  const isExpressionLike = opensCall || Object.hasOwn(CLOCK, name) || findNamed(constants, name);
  return isExpressionLike ? `For an expression, write ${quote(`=${text}`)}.` : undefined;
}

function referenceFrom(reading: ReadContext, node: Scalar, field: Field, error?: string): Given {
  const mayBeUnknown = error === 'UNKNOWN_REFERENCE';
  if (mayBeUnknown && !node.value.startsWith('$') && !reading.names.has(node.value)) {
    return literal(node.value);
  }
  const target = resolveName(reading, node);
  if (!target) return FAULTY;
  if (target.entity.name !== field.to && !mayBeUnknown) {
    const message = `${quote(field.name)} refers to ${field.to}, but ${quote(node.value)} is a record of ${target.entity.name}.`;
    reading.reporter.error(node.span, 'type-mismatch', message);
  }
  return { kind: 'name', name: target.name };
}

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** A value that no field gives a type: it has the one that JSON would give it. */
export function jsonFrom(reading: ReadContext, node: YamlNode): Given {
  if (node.kind === 'faulty' || isNull(node)) return literal(null);
  if (node.kind === 'sequence') {
    return { kind: 'list', items: node.items.map((item) => jsonFrom(reading, item)) };
  }
  if (node.kind === 'mapping') {
    const entries = node.entries.map(({ key, value }) => ({
      name: key.value,
      value: jsonFrom(reading, value),
    }));
    return { kind: 'map', entries };
  }
  const { value, style } = node;
  if (isExpression(node)) return { kind: 'expression', expression: expressionFrom(reading, node) };
  if (style !== 'plain') return literal(value);
  if (value.startsWith('$') && isName(value.slice(1))) {
    const target = resolveName(reading, node);
    return target ? { kind: 'name', name: target.name } : FAULTY;
  }
  const number = JSON_NUMBER.test(value) ? Decimal.parse(value) : undefined;
  return literal(booleanOf(node) ?? number ?? value);
}
