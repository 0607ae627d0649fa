import { ArrowDownWideNarrow, ArrowUpNarrowWide, Sigma, SlidersHorizontal } from 'lucide-react';
import type { FieldView } from '../../core/api/application.ts';
import { canSort, canSum, type Layout, measureText } from '../list/layout.ts';
import { FIRST_PAGE } from '../list/use-list-query.ts';
import { t } from '../messages/catalogue.ts';
import { changeQueryString } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { MenuItem, Popover } from '../ui/popover.tsx';

export function sortBy(sort: string): void {
  changeQueryString({ sort, ...FIRST_PAGE });
}

export function DisplayMenu({ fields, layout }: { fields: FieldView[]; layout: Layout }) {
  const shown = layout.columns.map((column) => column.name);
  const [order = ''] = layout.sort?.split(',') ?? [];
  const descending = order.startsWith('-');
  const sorted = order.replace('-', '');
  const isTotalled = (name: string) => layout.totals.some(({ field }) => field === name);

  function toggleColumn(name: string) {
    const next = shown.includes(name) ? shown.filter((each) => each !== name) : [...shown, name];
    if (next.length > 0) changeQueryString({ columns: next.join(',') }, true);
  }

  function toggleTotal(name: string) {
    const others = layout.totals.filter(({ field }) => field !== name).map(measureText);
    const next = isTotalled(name) ? others : [...others, `sum(${name})`];
    changeQueryString({ totals: next.join(',') || 'none' }, true);
  }

  return (
    <Popover
      placement="bottom-end"
      button={{ look: 'quiet', icon: SlidersHorizontal, children: t.table.display }}
    >
      {() => (
        <>
          <p className="menu-title">{t.table.sortBy}</p>
          <div className="row menu-row">
            <select
              className="input grow"
              aria-label={t.table.sortBy}
              value={sorted}
              onChange={({ target }) => sortBy((descending ? '-' : '') + target.value)}
            >
              {!sorted && <option value="" />}
              {fields.filter(canSort).map(({ name, label }) => (
                <option key={name} value={name}>
                  {label}
                </option>
              ))}
            </select>
            <Button
              icon={descending ? ArrowDownWideNarrow : ArrowUpNarrowWide}
              label={descending ? t.table.descending : t.table.ascending}
              disabled={!sorted}
              onClick={() => sortBy(descending ? sorted : `-${sorted}`)}
            />
          </div>
          <p className="menu-title">{t.table.columns}</p>
          {fields.map((field) => (
            <div key={field.name} className="row tight">
              <label className="menu-item">
                <input
                  type="checkbox"
                  checked={shown.includes(field.name)}
                  onChange={() => toggleColumn(field.name)}
                />
                {field.label}
              </label>
              {canSum(field) && (
                <Button
                  look="quiet"
                  icon={Sigma}
                  label={t.table.totalOf(field.label)}
                  aria-pressed={isTotalled(field.name)}
                  onClick={() => toggleTotal(field.name)}
                />
              )}
            </div>
          ))}
          <hr />
          <MenuItem
            label={t.table.reset}
            run={() =>
              changeQueryString({ columns: null, totals: null, sort: null, ...FIRST_PAGE })
            }
          />
        </>
      )}
    </Popover>
  );
}
