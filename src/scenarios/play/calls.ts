import { Decimal } from '../../core/values/decimal.ts';
import { parseJson, writeJson } from '../../core/values/json.ts';
import { isValues, own, type Value } from '../../core/values/value.ts';
import { deliveriesOf } from '../../engine/calls/administration.ts';
import type { HttpPayload } from '../../engine/calls/delivery.ts';
import type { Told } from '../../engine/calls/notify.ts';
import type { Called } from '../scenario.ts';
import type { Mismatch } from './mismatch.ts';
import type { Simulation } from './simulation.ts';

/** Checks how often a call was queued, and what it held the last time. */
export async function checkCall(simulation: Simulation, step: Called): Promise<Mismatch[]> {
  const deliveries = await deliveriesOf(simulation.app, step.call);
  const { length } = deliveries;
  if (step.times === undefined ? length === 0 : length !== step.times) {
    const subject = `The number of \`${step.call}\` calls`;
    const expected = `${step.times ?? 'at least 1'}`;
    return [{ code: 'wrong-times', subject, expected, actual: `${length}` }];
  }
  const last = deliveries.at(-1);
  if (!last) return [];
  if (!step.body) return compareNotification(simulation, step, simulation.told.get(last.id) ?? []);
  const { body } = JSON.parse(last.payload) as HttpPayload;
  return compareJson('body', simulation.value(step.body), body === null ? null : parseJson(body));
}

function compareNotification(simulation: Simulation, step: Called, told: Told[]): Mismatch[] {
  const nameOf = ({ person, address }: Told) =>
    person ? `$${simulation.nameOf(person) ?? person}` : address;
  const listed = (names: unknown[]) => `[${[...new Set(names)].sort().join(', ')}]`;
  const wrongRecipients = (expected: string): Mismatch => ({
    code: 'wrong-recipients',
    subject: `The recipients of \`${step.call}\``,
    expected,
    actual: listed(told.map(nameOf)),
    help: 'A person who is inactive, or cannot read the record, is not notified.',
  });
  if (step.to) {
    const expected = step.to.map((to) => {
      const value = simulation.value(to);
      const reached = told.find(({ person, address }) => value === person || value === address);
      return reached ? nameOf(reached) : to.kind === 'name' ? `$${to.name}` : value;
    });
    if (listed(expected) !== listed(told.map(nameOf))) return [wrongRecipients(listed(expected))];
  }
  const readers = told.filter(({ person }) => !step.as || person === simulation.idOf(step.as));
  if (readers.length === 0 && (step.as ?? step.subject ?? step.text) !== undefined)
    return [wrongRecipients(step.as ? `$${step.as} among them` : 'at least one')];
  // Text is folded in the specification and in the scenario, so blanks count as one space.
  const folded = (text: string) => text.replace(/\s+/g, ' ').trim();
  return readers.flatMap((reader) =>
    (['subject', 'text'] as const)
      .filter((part) => !folded(reader[part]).includes(folded(step[part] ?? '')))
      .map((part) => ({
        code: 'wrong-text',
        subject: `The ${part} for ${nameOf(reader)}`,
        expected: `to hold ${JSON.stringify(step[part])}`,
        actual: JSON.stringify(reader[part]),
      })),
  );
}

/** Only the keys that are given count. Lists compare in order, and must be as long. */
function compareJson(path: string, wanted: Value, found: Value | undefined): Mismatch[] {
  if (found !== undefined && isValues(wanted) && isValues(found)) {
    return Object.entries(wanted).flatMap(([key, value]) =>
      compareJson(`${path}.${key}`, value, own(found, key)),
    );
  }
  if (Array.isArray(wanted) && Array.isArray(found) && wanted.length === found.length)
    return wanted.flatMap((item, index) => compareJson(`${path}[${index}]`, item, found[index]));
  if (found !== undefined && isSame(wanted, found)) return [];
  const actual = found === undefined ? 'absent' : writeJson(found);
  return [{ code: 'wrong-value', subject: `\`${path}\``, expected: writeJson(wanted), actual }];
}

/** A call sends an amount as text, and a record as its id and title. */
function isSame(wanted: Value, found: Value): boolean {
  if (isValues(found)) return typeof wanted === 'string' && wanted === found.id;
  if (wanted instanceof Decimal && !Array.isArray(found))
    return Decimal.parse(String(found))?.compare(wanted) === 0;
  return wanted === found;
}
