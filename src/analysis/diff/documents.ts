import { byKind } from '../../core/kinds.ts';
import { type Document, typstTemplateOf } from '../../core/model/document.ts';
import type { Entity } from '../../core/model/entity.ts';
import { code } from '../words.ts';
import { bodyOf } from './calls.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { asText, existenceChanges, facetChanges, wordingOf } from './facets.ts';
import { isKept, type Kept, pairsOf } from './pairs.ts';

const ownKeys = byKind<Document, object>({
  pdf: ({ template, values, qr }) => ({
    template: template?.path,
    ...Object.fromEntries([
      ...Object.entries(bodyOf(values) as object).map(([key, value]) => [`values.${key}`, value]),
      ...qr.map(({ name, value }) => [`qr.${name}`, value]),
    ]),
  }),
  calendar: ({ start, end, summary, location }) => ({
    'calendar.start': start,
    'calendar.end': end,
    'calendar.summary': asText(summary),
    'calendar.location': asText(location),
  }),
});

/** The keys of a document as an author writes them. */
const keysOf = (document: Document): Record<string, unknown> => ({
  name: asText(document.fileName),
  keptOn: document.keptOn?.toSorted(),
  ...ownKeys(document),
});

export async function* documentChanges(
  comparison: Comparison,
  entity: Kept<Entity>,
): AsyncIterable<PartialChange> {
  for (const pair of pairsOf(entity.from.documents ?? [], entity.to.documents ?? [])) {
    const loss = pair.from?.keptOn && 'the files that were kept with it';
    yield* existenceChanges('document', pair, { of: entity.to.name, loss });
    if (!isKept(pair)) continue;
    const subject = `the document ${code(pair.to.name)} of ${entity.to.name}`;
    const [before, after] = [keysOf(pair.from), keysOf(pair.to)];
    const keys = Object.keys({ ...before, ...after });
    yield* facetChanges(comparison, subject, {
      ...wordingOf(pair),
      ...Object.fromEntries(keys.map((key) => [key, [before[key], after[key]]])),
    });
    const [old, next] = [typstTemplateOf(pair.from), typstTemplateOf(pair.to)];
    if (old?.path === next?.path && JSON.stringify(old) !== JSON.stringify(next))
      yield { kind: 'changed', message: `The template of ${subject} changes.` };
  }
}
