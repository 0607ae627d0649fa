import { Search } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { t } from '../messages/catalogue.ts';
import { useDebounced } from '../ui/hooks.ts';
import type { ListQuery } from './use-list-query.ts';

export function SearchBox({ listQuery }: { listQuery: ListQuery }) {
  const [typed, setTyped] = useState<string | null>(null);
  const settled = useDebounced(typed, 200);
  const apply = useEffectEvent((text: string) => {
    listQuery.setSearch(text);
    setTyped((now) => (now === text ? null : now));
  });
  useEffect(() => {
    if (settled !== null) apply(settled);
  }, [settled]);
  return (
    <div className="input-group search-box no-print">
      <Search aria-hidden />
      <input
        type="search"
        dir="auto"
        aria-label={t.table.search}
        placeholder={t.table.search}
        value={typed ?? listQuery.q}
        onChange={({ target }) => setTyped(target.value)}
      />
    </div>
  );
}
