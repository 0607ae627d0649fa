import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { code } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { documentChanges } from './documents.ts';
import { asText, existenceChanges, facetChanges, facetsOf, wordingOf } from './facets.ts';
import { fieldChanges } from './fields.ts';
import { isKept } from './pairs.ts';

const ownFields = ({ fields }: Entity) => fields.filter(({ builtIn }) => !builtIn);

/** An old entity's `within`, by the new names of its fields. */
function pathOf(entity: Entity, comparison: Comparison): string | undefined {
  const [name] = entity.within?.path ?? [];
  if (!name) return undefined;
  const parent = getNamed(comparison.old.entities, getNamed(entity.fields, name).to ?? '');
  const steps = [comparison.renames.field(entity.name, name), pathOf(parent, comparison)];
  return steps.filter(Boolean).join('.');
}

export async function* entityChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  const { renames } = comparison;
  for (const pair of renames.entities) {
    const detail =
      pair.to &&
      ownFields(pair.to)
        .map(({ name }) => code(name))
        .join(', ');
    yield* existenceChanges('entity', pair, { loss: 'all its records with it', detail });
    if (!isKept(pair)) continue;
    const { from, to } = pair;
    const combinations = (unique: string[][], name: (field: string) => string) =>
      unique.map((fields) => `[${fields.map(name).sort().join(', ')}]`).sort();
    if (from.number && !to.number)
      yield {
        kind: 'data-loss',
        message: `${to.name} is no longer numbered, and its records lose their numbers.`,
      };
    // By default the plural and the title follow the label, and are then not reported separately.
    const isRelabelled = from.label !== to.label;
    const hasPlainTitle = [from, to].every(({ title, label }) => title.join() === label);
    yield* facetChanges(comparison, to.name, {
      ...wordingOf(pair),
      ...(!isRelabelled && facetsOf(pair, 'plural')),
      ...(!hasPlainTitle && { title: [asText(from.title), asText(to.title)] }),
      ...(to.number && facetsOf(pair, 'number')),
      ...(to.number && { 'number.on': [from.numberOn?.toSorted(), to.numberOn?.toSorted()] }),
      within: [pathOf(from, comparison), to.within?.path.join('.')],
      unique: [
        combinations(from.unique, (field) => renames.field(from.name, field)),
        combinations(to.unique, (field) => field),
      ],
    });
    yield* fieldChanges(
      comparison,
      { name: to.name, isStored: true },
      ownFields(from),
      ownFields(to),
    );
    yield* documentChanges(comparison, pair);
  }
}
