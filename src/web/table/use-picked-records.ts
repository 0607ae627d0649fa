import { useState } from 'react';
import type { RecordView } from '../../core/api/records.ts';

/** The ticked rows of every page. Each is kept as it was last shown, so that it can be acted on. */
export function usePickedRecords(shown: RecordView[], earlier: RecordView[] = []) {
  const [records, setRecords] = useState(earlier);
  const onPage = new Map(shown.map((record) => [record.id, record]));
  const latest = records.map((record) => onPage.get(record.id) ?? record);
  if (latest.some((record, index) => record !== records[index])) setRecords(latest);
  const without = (from: RecordView[], ids: Set<string>) => from.filter(({ id }) => !ids.has(id));

  return {
    records,
    picked: new Set(records.map(({ id }) => id)),
    /** How many of them are not on this page. */
    elsewhere: records.filter(({ id }) => !onPage.has(id)).length,
    onPick(ids: string[], on: boolean) {
      const others = without(records, new Set(ids));
      setRecords(on ? [...others, ...shown.filter(({ id }) => ids.includes(id))] : others);
    },
    /** Takes the place of all that was ticked. */
    replace: setRecords,
    keepOnly(ids: string[]) {
      const kept = new Set(ids);
      setRecords((old) => old.filter(({ id }) => kept.has(id)));
    },
  };
}
