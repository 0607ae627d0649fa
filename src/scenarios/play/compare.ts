import type { FileInfo, LineView, RecordView, UnreadableView } from '../../core/api/records.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { readValue } from '../../core/fields/read-value.ts';
import { holdsFiles, isFreeText } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { asList, own, type Value, type Values } from '../../core/values/value.ts';
import { itemField } from '../read/values.ts';
import type { Checks } from '../scenario.ts';
import type { Mismatch } from './mismatch.ts';
import type { Simulation } from './simulation.ts';

const UNREADABLE = 'After this step, this person cannot read the record.';

export function compareRecord(
  simulation: Simulation,
  view: RecordView | UnreadableView,
  { expect, hidden, can, cannot }: Checks,
): Mismatch[] {
  const fields: Record<string, unknown> = { ...view };
  const isReadable = 'version' in view;
  const offered = isReadable ? ['read', ...view._can] : [];
  const action = (name: string, isExpected: boolean): Mismatch => ({
    code: 'wrong-actions',
    subject: `The action \`${name}\``,
    expected: isExpected ? 'can' : 'cannot',
    actual: isExpected ? 'cannot' : 'can',
    help: isReadable ? `This person can: ${offered.join(', ')}.` : UNREADABLE,
  });
  const disclosed = (name: string): Mismatch => ({
    code: 'not-hidden',
    subject: `\`${name}\``,
    expected: 'hidden',
    actual: JSON.stringify(fields[name]),
  });
  return [
    ...expect
      .flatMap(({ field, value }) =>
        compareField(
          simulation,
          field.name,
          field,
          simulation.value(value),
          own(fields, field.name),
        ),
      )
      .map((mismatch) => (isReadable ? mismatch : { ...mismatch, help: UNREADABLE })),
    ...hidden.filter((name) => Object.hasOwn(fields, name)).map(disclosed),
    ...can.filter((name) => !offered.includes(name)).map((name) => action(name, true)),
    ...cannot.filter((name) => offered.includes(name)).map((name) => action(name, false)),
  ];
}

function compareField(
  simulation: Simulation,
  path: string,
  field: Field,
  wanted: Value,
  found: unknown,
): Mismatch[] {
  const expected = canonicalText(simulation, field, wanted);
  const actual = found === undefined ? 'hidden' : canonicalText(simulation, field, found);
  // A choice may have the value `hidden`, so equal texts do not prove that the field was readable.
  if (found === undefined || expected !== actual) {
    return [{ code: 'wrong-value', subject: `\`${path}\``, expected, actual }];
  }
  const { fields } = field;
  if (!fields) return [];
  return (asList(wanted) as Values[]).flatMap((row, index) =>
    Object.entries(row).flatMap(([name, value]) => {
      const cell = own((found as LineView[])[index] as LineView, name);
      return compareField(
        simulation,
        `${path}[${index}].${name}`,
        getNamed(fields, name),
        value,
        cell,
      );
    }),
  );
}

/** One spelling for each value, so that two values are equal exactly when they read the same. */
function canonicalText(simulation: Simulation, field: Field, given: unknown): string {
  const item = itemField(field);
  if (item) {
    const items = asList(given as Value);
    if (field.fields) return `${items.length} ${items.length === 1 ? 'row' : 'rows'}`;
    const spelt = items.map((each) => canonicalText(simulation, item, each));
    return `[${[...new Set(spelt)].sort().join(', ')}]`;
  }
  if (holdsFiles(field)) return JSON.stringify((given as FileInfo | null)?.name ?? given);
  const value = readValue(given, field, false);
  if (value instanceof FieldFault) return String(given);
  const json = writeValue(value, field);
  if (json === null) return 'null';
  if (field.to) {
    const name = simulation.nameOf(json);
    return name ? `$${name}` : `the ${field.to} ${json}`;
  }
  return isFreeText(field) || json === 'null' ? JSON.stringify(json) : String(json);
}
