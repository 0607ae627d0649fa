import { personOf } from '../../core/access/actor.ts';
import type { HistoryItem } from '../../core/api/records.ts';
import type { Field } from '../../core/model/entity.ts';
import { ERASURE } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { historyTable } from '../../store/tables/history.ts';
import { RETIRED, type Written } from '../migration/written-values.ts';
import type { WriteContext } from '../write/write-context.ts';
import type { Erasure } from './erasure.ts';

/**
 * Drops the erased members of a record or of a line. Those of removed fields go too, since nobody
 * can name them any more, and they may be what the erased field once was.
 */
function withoutErased(
  erasure: Erasure,
  owner: string,
  fields: Field[],
  written: Written,
): Written {
  // An earlier formula may have read an erased field that today's does not.
  const wasComputedFromErased = (name: string) =>
    findNamed(fields, name)?.compute && erasure.isQuotedIn(JSON.stringify(written[name]));
  const isKept = (name: string) =>
    !name.startsWith(RETIRED) &&
    !erasure.keys.has(`${owner}.${name}`) &&
    !wasComputedFromErased(name);
  return Object.fromEntries(Object.entries(written).filter(([name]) => isKept(name)));
}

function rewritten(erasure: Erasure, changes: HistoryItem['changes']): Written {
  const { name: entity, fields } = erasure.entity;
  const kept = withoutErased(erasure, entity, fields, changes);
  for (const { name, fields: cells = [] } of fields.filter(
    (field) => field.fields && Object.hasOwn(kept, field.name),
  )) {
    const side = (lines: unknown) =>
      (lines as Written[] | null)?.map((line) =>
        withoutErased(erasure, `${entity}.${name}`, cells, line),
      ) ?? null;
    kept[name] = { from: side(changes[name]?.from), to: side(changes[name]?.to) };
  }
  return kept;
}

export async function forgetHistory(writing: WriteContext, erasure: Erasure): Promise<void> {
  const { transaction } = writing;
  const { id, entity } = erasure;
  if (!erasure.isWhole)
    return historyTable.rewriteRecord<Written>(transaction, id, (changes) =>
      rewritten(erasure, changes as HistoryItem['changes']),
    );
  const [deletion] = await historyTable.latest(transaction, id, 1);
  await historyTable.removeRecord(transaction, id);
  await historyTable.insert(transaction, {
    record: id,
    version: deletion?.version ?? 1,
    entity: entity.name,
    at: writing.now,
    person: personOf(writing.actor)?.id ?? null,
    action: ERASURE,
    changes: '{}',
  });
}
