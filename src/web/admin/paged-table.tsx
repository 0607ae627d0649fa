import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../messages/catalogue.ts';
import { Empty, Pending, ShowMore } from '../ui/states.tsx';

export interface PagedTableProps<Item> {
  title: string;
  pages: UseInfiniteQueryResult;
  items: Item[];
  empty: { icon: LucideIcon; text?: string };
  columns: [label: string, cell: (item: Item) => ReactNode][];
  /** Fills a last column that has no heading. */
  action?: (item: Item) => ReactNode;
}

/** A list for administrators, from its loading to its last page. */
export function PagedTable<Item extends { id: string }>(props: PagedTableProps<Item>) {
  const { title, pages, items, empty, columns, action } = props;
  if (!pages.data) return <Pending query={pages} />;
  if (items.length === 0) return <Empty {...empty} title={t.table.empty} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard
    <section className="table-scroll" aria-label={title} tabIndex={0}>
      <table className="grid lines queue">
        <thead>
          <tr>
            {columns.map(([label]) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
            {action && <td />}
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr key={item.id}>
              {columns.map(([label, cell]) => (
                <td key={label} data-label={label}>
                  {cell(item) || <span className="nothing" />}
                </td>
              ))}
              {action && <td className="numeric">{action(item)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      <ShowMore pages={pages} />
    </section>
  );
}
