import { isEditableConstant } from '../../core/model/editable-constants.ts';
import { type Constant, findNamed, type Model, type Purpose } from '../../core/model/model.ts';
import { code } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { asText, existenceChanges, facetChanges, facetsOf, shown, wordingOf } from './facets.ts';
import { isKept, pairsOf } from './pairs.ts';

// The points that are plain lists of values: purpose, errors and constants.

const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

function asWritten(purpose: Purpose) {
  const clock = (minutes: number) =>
    [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
  const { hours, workdays } = purpose;
  return {
    ...purpose,
    hours: `${clock(hours.open)}-${clock(hours.close)}`,
    workdays: workdays.map((day) => WEEKDAYS[day - 1]),
  };
}

export async function* purposeChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  const [from, to] = [asWritten(comparison.old.purpose), asWritten(comparison.next.purpose)];
  const keys = [
    'name',
    'summary',
    'audience',
    'locale',
    'timezone',
    'workdays',
    'hours',
    'color',
    'logo',
    'times',
  ] as const;
  yield* facetChanges(comparison, 'the application', facetsOf({ from, to }, ...keys));
  const holidaysOf = ({ holidays }: { holidays: string[] }) => holidays.map((name) => ({ name }));
  for (const pair of pairsOf(holidaysOf(from), holidaysOf(to)))
    yield* existenceChanges('holiday', pair);
}

export async function* errorChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  for (const pair of pairsOf(comparison.old.errors, comparison.next.errors)) {
    yield* existenceChanges('error', pair, { detail: shown(asText(pair.to?.message)) });
    if (!isKept(pair)) continue;
    yield* facetChanges(comparison, `the error ${code(pair.to.name)}`, {
      message: [asText(pair.from.message), asText(pair.to.message)],
      ...facetsOf(pair, 'status'),
      ...wordingOf(pair),
    });
  }
}

function editingOf(constant: Constant | undefined) {
  const editable = constant && isEditableConstant(constant) ? constant : undefined;
  return {
    editors: editable?.editableBy ?? [],
    min: editable?.field.min,
    max: editable?.field.max,
  };
}

/** A role also edits what the roles that it includes edit. */
function editorsOf({ roles }: Model, constant: Constant | undefined): string[] {
  const { editors } = editingOf(constant);
  return roles
    .filter(({ name, includes }) => [name, ...includes].some((role) => editors.includes(role)))
    .map(({ name }) => name);
}

function* editorChanges(
  { old, next }: Comparison,
  from: Constant | undefined,
  to: Constant,
): Iterable<PartialChange> {
  const [before, after] = [editorsOf(old, from), editorsOf(next, to)];
  const formerNames = (role: string) => [role, ...(findNamed(next.roles, role)?.was ?? [])];
  const constant = `the constant ${code(to.name)}`;
  for (const role of after.filter((it) => !formerNames(it).some((name) => before.includes(name))))
    yield { kind: 'access-widened', message: `The role ${code(role)} can now edit ${constant}.` };
  for (const role of before.filter((it) => !after.flatMap(formerNames).includes(it)))
    yield {
      kind: 'access-narrowed',
      message: `The role ${code(role)} can no longer edit ${constant}.`,
    };
}

export async function* constantChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  for (const pair of pairsOf(comparison.old.constants, comparison.next.constants)) {
    yield* existenceChanges('constant', pair, { detail: shown(pair.to?.value) });
    if (pair.to) yield* editorChanges(comparison, pair.from, pair.to);
    if (!isKept(pair)) continue;
    const bounds = facetsOf({ from: editingOf(pair.from), to: editingOf(pair.to) }, 'min', 'max');
    const facets = { ...facetsOf(pair, 'value'), ...bounds, ...wordingOf(pair) };
    yield* facetChanges(comparison, `the constant ${code(pair.to.name)}`, facets);
  }
}
