import { isFieldType } from '../../core/fields/traits.ts';
import type { Entity, Field, Rule } from '../../core/model/entity.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import { fingerprint } from './fingerprint.ts';
import { isStored } from './names.ts';

// What a database's tables hold, as the database itself keeps it. A migration and a restore read
// this and never the old specification, so these shapes are part of the storage format.

export interface StoredField extends Field {
  fields?: StoredField[];
  /** Fingerprints of its `compute`, and of its constraints. */
  formula?: string;
  constraints?: string;
}

interface StoredEntity
  extends Pick<Entity, 'name' | 'label' | 'plural' | 'number' | 'numberOn' | 'within' | 'unique'> {
  fields: StoredField[];
  /** Fingerprints, by the name of the rule or transition. */
  checks: Record<string, string>;
  timers: Record<string, string>;
}

export type Layout = StoredEntity[];

/** Enough of an entity to create, read and write its tables. */
export type LaidOutEntity = Entity & StoredEntity;

export const formulaOf = (model: Model, { compute }: Field) =>
  compute && fingerprint(model, [compute]);

export function constraintsOf(model: Model, field: Field): string {
  const { min, max, when, required, unique, pattern, accept, maxMb } = field;
  const manner = field.ignoreCase ? ['ignoreCase'] : [];
  return fingerprint(
    model,
    [min, max, when],
    [required, unique, pattern, accept, maxMb, ...manner],
  );
}

function storedFields(model: Model, fields: Field[]): StoredField[] {
  return fields.filter(isStored).map((field) => {
    const { name, label, type, builtIn, required, unique, readonly, scale, currency, to } = field;
    return {
      ...{ name, label, type, builtIn, required, unique, readonly, scale, currency, to },
      currencyPath: field.currencyPath,
      ignoreCase: field.ignoreCase,
      options: field.options?.map(({ value, label }) => ({ value, label })),
      fields: field.fields && storedFields(model, field.fields),
      formula: formulaOf(model, field),
      constraints: constraintsOf(model, field),
    };
  });
}

export const checkOf = (model: Model, { check, when, on }: Rule) =>
  fingerprint(model, [check, when], on);

export function timersOf(model: Model, { lifecycle }: Entity): Record<string, string> {
  const timers = (lifecycle?.transitions ?? [])
    .filter(({ at, after, every, auto }) => at || after || every || auto)
    .map(({ name, at, after, every, auto, once, from, when }) => [
      name,
      fingerprint(
        model,
        [at, after, auto ? when : undefined],
        [every, auto, from, model.purpose.timezone, ...(once ? ['once'] : [])],
      ),
    ]);
  return Object.fromEntries(timers);
}

export function layoutOf(model: Model): Layout {
  return model.entities.map((entity) => {
    const { name, label, plural, number, numberOn, within, unique, fields, rules } = entity;
    return {
      ...{ name, label, plural, number, numberOn, within, unique },
      fields: storedFields(model, fields),
      checks: Object.fromEntries(rules.map((rule) => [rule.name, checkOf(model, rule)])),
      timers: timersOf(model, entity),
    };
  });
}

/** The states by name alone, which is all that the tables depend on. */
function lifecycleOf({ fields }: StoredEntity): Entity['lifecycle'] {
  const states = findNamed(fields, 'state')?.options?.map(({ value: name, label }) => ({
    name,
    label,
    final: false,
    was: [],
    editable: true,
  }));
  return states && { initial: [], states, transitions: [] };
}

export function entitiesOf(layout: Layout): LaidOutEntity[] {
  return layout.map((stored) => ({
    ...stored,
    title: [],
    rules: [],
    lifecycle: lifecycleOf(stored),
  }));
}

const isName = (name: unknown) => typeof name === 'string' && /^[A-Za-z][A-Za-z0-9]*$/.test(name);

const areFields = (fields: StoredField[]): boolean =>
  fields.every(
    ({ name, type, to = name, scale = 0, fields: cells = [] }) =>
      isName(name) &&
      isFieldType(type) &&
      isName(to) &&
      Number.isInteger(scale) &&
      areFields(cells),
  );

/** Its names go into SQL, and a backup may come from anywhere, so each is checked. */
export function parseLayout(text: string | undefined): Layout | undefined {
  try {
    const layout: Layout = JSON.parse(text ?? '');
    const isSound = layout.every(
      ({ name, fields, unique, within }) =>
        areFields(fields) && [name, ...unique.flat(), ...(within?.path ?? [])].every(isName),
    );
    return isSound ? layout : undefined;
  } catch {
    return undefined;
  }
}
