import { useMutation } from '@tanstack/react-query';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { allPages, listRequest, useRead } from '../api/queries.ts';
import { t } from '../messages/catalogue.ts';
import { pageSize, useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { toastFailure } from '../ui/toasts.tsx';

/** The browser holds each selected record, and writes them one by one. */
const MOST_SELECTED = 5000;

interface SelectMatchingProps {
  entity: EntityView;
  /** The table's `where`, `q` and `sort`. */
  view: { where?: string; q?: string; sort?: string };
  selected: number;
  onSelected: (records: RecordView[]) => void;
}

/** Offers to select the records of every page. */
export function SelectMatching({ entity, view, selected, onSelected }: SelectMatchingProps) {
  const limit = pageSize(useApplication(), 200);
  const count =
    useRead(listRequest(entity.name, { ...view, limit: 1, count: true })).data?.count ?? 0;
  const wanted = Math.min(count, MOST_SELECTED);
  const selecting = useMutation({
    // A page of large records ends early, so the number of pages is only a bound.
    mutationFn: () =>
      allPages(
        listRequest(entity.name, { ...view, limit }),
        count > wanted ? Math.ceil(wanted / limit) : Infinity,
      ),
    onSuccess: ({ items }) =>
      onSelected([...new Map(items.map((it) => [it.id, it])).values()].slice(0, MOST_SELECTED)),
    onError: toastFailure,
  });
  if (wanted <= selected) return null;
  return (
    <Button look="quiet" busy={selecting.isPending} onClick={() => selecting.mutate()}>
      {count > wanted ? t.bulk.selectFirst(wanted) : t.bulk.selectMatching(count)}
    </Button>
  );
}
