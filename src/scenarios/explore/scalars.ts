import { compare } from '../../core/expression/compare.ts';
import { evaluate } from '../../core/expression/evaluate.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { typeOfField } from '../../core/expression/types.ts';
import type { Sample } from '../../core/fields/definition.ts';
import { fieldTypesWhere, isNumeric, traitsOf } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { DAY, formatDuration, parseDuration } from '../../core/values/duration.ts';
import { dateAt, dayNumber, timeAt } from '../../core/values/time.ts';
import { minutesOf, timeOfDayAt } from '../../core/values/time-of-day.ts';
import type { Value } from '../../core/values/value.ts';
import type { Context } from '../../engine/context.ts';
import { worldOf } from '../../engine/query.ts';
import type { Hints, Literal } from './hints.ts';
import { textMatching } from './pattern-text.ts';
import type { Random } from './random.ts';

/** What a value is drawn from. */
export interface ValueSource {
  context: Context;
  random: Random;
  hints: Hints;
  /** Values that records hold, as the API writes them, each with the type of its field. */
  seen: { type: Field['type']; value: unknown }[];
}

const HOUR = DAY / 24;
const NEARBY_DAYS = [0, 0, 1, 1, 2, 3, 7, 14, 30, -1, -3, -30];
const LONGEST_TEXT = 2000;

/** The value of a field's bound, or null if it depends on the record. */
function boundOf({ context }: ValueSource, bound: Expression | undefined): Value {
  const { now, today, app } = context;
  return (bound && evaluate(bound.root, { now, today }, worldOf(app))) ?? null;
}

export function countOf(
  valueSource: ValueSource,
  bound: Expression | undefined,
): number | undefined {
  const value = boundOf(valueSource, bound);
  return value instanceof Decimal ? value.toInteger() : undefined;
}

/**
 * Draws from an ordinary value, the neighbours of what conditions compare the field with, the
 * neighbours of what records hold, or the field's own bounds; but never from outside those.
 */
function drawn<Drawn extends Value>(
  valueSource: ValueSource,
  field: Field,
  pools: { plain: Drawn[]; compared: Drawn[]; seen: Drawn[] },
  neighbours: (value: Drawn) => Drawn[],
): Value {
  const { random } = valueSource;
  const [min, max] = [boundOf(valueSource, field.min), boundOf(valueSource, field.max)];
  const fitting = (values: Value[]) =>
    values.filter(
      (value) => value !== null && !compare('<', value, min) && !compare('>', value, max),
    );
  const options: [number, Value[]][] = [
    [4, fitting(pools.plain)],
    [4, fitting(pools.compared.flatMap(neighbours))],
    [3, fitting(pools.seen.flatMap(neighbours))],
    [1, fitting([min, max])],
  ];
  const [, values = []] = random.weighted(options, ([weight, all]) => all.length && weight) ?? [];
  return random.pick(values) ?? null;
}

function ofKind(literals: Literal[], kind: string): string[] {
  // A number with a name is more often a threshold than a 0 or a 1 is.
  return literals
    .filter(({ type }) => type.kind === kind)
    .flatMap(({ value, constant }) => Array<string>(constant ? 3 : 1).fill(String(value)));
}

function seenAs({ seen }: ValueSource, types: string[]): string[] {
  return seen.filter(({ type }) => types.includes(type)).map(({ value }) => String(value));
}

function numberFor(
  valueSource: ValueSource,
  field: Field,
  literals: Literal[],
  { usual, hasUnit }: Extract<Sample, { draw: 'number' }>,
): Value {
  const scale = field.scale ?? 0;
  const least = new Decimal(1n, scale);
  const read = (texts: readonly string[]) => texts.map((text) => Decimal.from(text).round(scale));
  const pools = {
    plain: read(usual),
    compared: read(ofKind(literals, 'number')),
    seen: read(seenAs(valueSource, hasUnit ? [field.type] : fieldTypesWhere(isNumeric))),
  };
  return drawn(valueSource, field, pools, (value) => [
    value,
    value.plus(least),
    value.minus(least),
    // Two of these cross the boundary together.
    value.times(Decimal.from('0.6')).round(scale),
    value.times(Decimal.from(10)),
  ]);
}

function momentFor(
  valueSource: ValueSource,
  field: Field,
  literals: Literal[],
  isDate: boolean,
): Value {
  const { now, today } = valueSource.context;
  const unit = isDate ? DAY : HOUR;
  const moved = (moment: string, by: number) =>
    isDate ? dateAt(dayNumber(moment) + Math.round(by / DAY)) : timeAt(Date.parse(moment) + by);
  const fromNow = (spans: number[]) =>
    spans.flatMap((span) => moved(isDate ? today : now, span) ?? []);
  const spans = [
    ...ofKind(literals, 'duration').map(Number),
    ...ofKind(literals, 'number').map((days) => Math.round(Number(days)) * DAY),
  ];
  const pools = {
    plain: fromNow(NEARBY_DAYS.map((days) => days * DAY)),
    compared: [
      ...ofKind(literals, typeOfField(field, '').kind),
      ...fromNow(spans.flatMap((span) => [span, -span])),
    ],
    seen: seenAs(valueSource, [field.type]),
  };
  return drawn(valueSource, field, pools, (value) =>
    [0, unit, -unit, 3 * unit].flatMap((by) => moved(value, by) ?? []),
  );
}

function timeOfDayFor(valueSource: ValueSource, field: Field, literals: Literal[]): Value {
  const pools = {
    plain: ['09:00', '12:00', '17:00'],
    compared: ofKind(literals, 'time'),
    seen: seenAs(valueSource, [field.type]),
  };
  return drawn(valueSource, field, pools, (time) =>
    [0, 1, -1, 60].map((by) => timeOfDayAt(minutesOf(time) + by)),
  );
}

function durationFor(valueSource: ValueSource, field: Field, literals: Literal[]): Value {
  const pools = {
    plain: [HOUR, DAY],
    compared: ofKind(literals, 'duration').map(Number),
    seen: seenAs(valueSource, [field.type]).flatMap((text) => parseDuration(text) ?? []),
  };
  const value = drawn(valueSource, field, pools, (span) => [span, span + 1, span - 1]);
  return typeof value === 'number' ? formatDuration(value) : null;
}

function textFor(
  valueSource: ValueSource,
  field: Field,
  literals: Literal[],
  example?: (count: number) => string,
): string {
  const { random, hints } = valueSource;
  if (field.pattern) return textMatching(field.pattern, random);
  const known = [...ofKind(literals, 'text'), ...seenAs(valueSource, [field.type])];
  const reused = hints.relevant.has(field.name) && random.chance(0.5) && random.pick(known);
  if (reused) return reused;
  const count = field.unique ? random.below(10_000) : 1 + random.below(3);
  if (example) return example(count);
  const plain = `Example ${count}`;
  const near = random.chance(0.5) && random.pick(ofKind(literals, 'number'));
  const wanted = near ? Math.round(Number(near)) + random.below(3) - 1 : plain.length;
  const least = Math.max(countOf(valueSource, field.min) ?? 1, Math.min(wanted, LONGEST_TEXT));
  const length = Math.min(least, countOf(valueSource, field.max) ?? least);
  return plain.padEnd(length, 'x').slice(-length).replace(/^ /, 'x');
}

/** A value for a field that holds neither a list, a record nor a file. */
export function scalarFor(valueSource: ValueSource, field: Field): Value {
  const { random, hints } = valueSource;
  const literals = hints.comparedWith(field.name);
  const { sample } = traitsOf(field);
  switch (sample.draw) {
    case 'picked':
      return random.pick(field.options ?? [])?.value ?? null;
    case 'truth':
      return random.chance(0.5);
    case 'clock':
      return timeOfDayFor(valueSource, field, literals);
    case 'timeSpan':
      return durationFor(valueSource, field, literals);
    case 'day':
    case 'moment':
      return momentFor(valueSource, field, literals, sample.draw === 'day');
    case 'number':
      return numberFor(valueSource, field, literals, sample);
    case 'address':
      return textFor(valueSource, field, literals, sample.example);
    case 'words':
      return textFor(valueSource, field, literals);
  }
}
