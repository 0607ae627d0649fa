import { isInverse, isNumeric, isReference, isSingle, traitsOf } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import { capitalized, code } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { conditionChanges, existenceChanges, facetChanges, facetsOf, wordingOf } from './facets.ts';
import { isKept, type Kept, pairsOf } from './pairs.ts';

/** The entity, lines or transition input that the fields belong to. An input is not stored. */
interface Holder {
  name: string;
  isStored: boolean;
}

const holdsData = (field: Field) => !field.compute && !isInverse(field);

/** Whether the new field can hold every value of the old one. */
function holdsAll({ renames }: Comparison, { from, to }: Kept<Field>): boolean {
  if (from.to && renames.entity(from.to) !== to.to) return false;
  if (isNumeric(from) && isNumeric(to)) return (from.scale ?? 0) <= (to.scale ?? 0);
  if (traitsOf(to).holdsAnyText) return isSingle(from) && !isReference(from);
  return from.type === to.type || traitsOf(from).widensTo === to.type;
}

function typeInWords({ type, to, scale, compute }: Field): string {
  const target = to ? ` to ${to}` : '';
  const places = scale === undefined ? '' : ` with ${scale} place${scale === 1 ? '' : 's'}`;
  return `${compute ? 'computed ' : ''}${code(type)}${target}${places}`;
}

function* typeChanges(
  comparison: Comparison,
  subject: string,
  pair: Kept<Field>,
  { isStored }: Holder,
): Iterable<PartialChange> {
  const { from, to } = pair;
  const before = typeInWords({ ...from, to: from.to && comparison.renames.entity(from.to) });
  if (before === typeInWords(to)) return;
  const message = `${capitalized(subject)} changes from ${before} to ${typeInWords(to)}.`;
  if (!isStored || !holdsData(from)) yield { kind: 'changed', message };
  else if (!holdsData(to))
    yield { kind: 'data-loss', message: `${message} Its stored values are lost.` };
  else if (holdsAll(comparison, pair)) yield { kind: 'changed', message };
  else yield { kind: 'data-loss', message: `${message} Values that do not fit are lost.` };
}

async function* optionChanges(
  comparison: Comparison,
  subject: string,
  { from, to }: Kept<Field>,
  { isStored }: Holder,
): AsyncIterable<PartialChange> {
  if (!from.options || !to.options) return;
  const named = ({ options = [] }: Field) =>
    options.map((option) => ({ ...option, name: option.value }));
  const loss = isStored && holdsData(from) ? 'records that hold it lose it' : undefined;
  for (const pair of pairsOf(named(from), named(to))) {
    yield* existenceChanges('option', pair, { of: subject, loss });
    if (isKept(pair))
      yield* facetChanges(
        comparison,
        `the option ${code(pair.to.name)} of ${subject}`,
        wordingOf(pair),
      );
  }
}

export async function* fieldChanges(
  comparison: Comparison,
  holder: Holder,
  old: Field[],
  next: Field[],
): AsyncIterable<PartialChange> {
  const noun = holder.isStored ? 'field' : 'input';
  for (const pair of pairsOf(old, next)) {
    yield* existenceChanges(noun, pair, {
      of: holder.name,
      loss:
        holder.isStored && pair.from && holdsData(pair.from)
          ? 'its stored values with it'
          : undefined,
      detail: pair.to && `${pair.to.required ? 'required ' : ''}${typeInWords(pair.to)}`,
    });
    if (!isKept(pair)) continue;
    const { from, to } = pair;
    const subject = `the ${noun} ${code(to.name)} of ${holder.name}`;
    yield* typeChanges(comparison, subject, pair, holder);
    yield* optionChanges(comparison, subject, pair, holder);
    for (const [key, words] of [
      ['required', 'required'],
      ['unique', 'unique'],
      ['readonly', 'read-only'],
    ] as const) {
      const message = `${capitalized(subject)} is ${to[key] ? 'now' : 'no longer'} ${words}.`;
      if (from[key] !== to[key]) yield { kind: 'changed', message };
    }
    yield* facetChanges(comparison, subject, {
      ...wordingOf(pair),
      ...facetsOf(pair, 'default', 'compute', 'min', 'max', 'pattern', 'onDelete', 'maxMb'),
      ...facetsOf(pair, 'ignoreCase', 'create', 'widget'),
      currency: [from.currencyValue ?? from.currency, to.currencyValue ?? to.currency],
      accept: [from.accept?.toSorted(), to.accept?.toSorted()],
      from: [from.from && comparison.renames.field(from.to ?? '', from.from), to.from],
    });
    yield* conditionChanges(comparison, subject, ['when', from.when, to.when], 'applies');
    if (from.to && comparison.renames.entity(from.to) === to.to)
      yield* conditionChanges(
        comparison,
        subject,
        ['where', from.where, to.where],
        'lets a record be picked',
      );
    if (from.fields && to.fields)
      yield* fieldChanges(
        comparison,
        { ...holder, name: `${holder.name}.${to.name}` },
        from.fields,
        to.fields,
      );
  }
}
