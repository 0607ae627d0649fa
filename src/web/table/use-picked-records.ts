import { useState } from 'react';
import type { RecordView } from '../../core/api/records.ts';

/** The ticked rows of every page. Each is kept as it was last shown, so that it can be acted on. */
export function usePickedRecords(shown: RecordView[]) {
  const [records, setRecords] = useState<RecordView[]>([]);
  const onPage = new Map(shown.map((record) => [record.id, record]));
  const latest = records.map((record) => onPage.get(record.id) ?? record);
  if (latest.some((record, index) => record !== records[index])) setRecords(latest);

  return {
    records,
    picked: new Set(records.map(({ id }) => id)),
    /** How many of them are not on this page. */
    elsewhere: records.filter(({ id }) => !onPage.has(id)).length,
    onPick(ids: string[], on: boolean) {
      const others = records.filter(({ id }) => !ids.includes(id));
      setRecords(on ? [...others, ...shown.filter(({ id }) => ids.includes(id))] : others);
    },
    keepOnly: (ids: string[]) => setRecords((old) => old.filter(({ id }) => ids.includes(id))),
  };
}
