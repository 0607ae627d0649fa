import { ChartColumn } from 'lucide-react';
import { Link } from 'wouter';
import type { EntityView } from '../../core/api/application.ts';
import type { Totals } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen, Tile } from '../../core/model/screen.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { formatMeasure, measureText } from '../list/layout.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Pending } from '../ui/states.tsx';
import { AxisChart, BarList } from './charts.tsx';
import { perCurrency, recordsPath, seriesOf } from './series.ts';

export default function DashboardPage({ screen }: { screen: Screen & { kind: 'dashboard' } }) {
  const { entities } = useApplication();
  const tiles = screen.tiles.flatMap((tile, position) => {
    const entity = findNamed(entities, tile.entity);
    return entity?.can.includes('read') ? { tile, entity, position } : [];
  });
  // Figures and charts each fill their own rows, in written order.
  const rows: (typeof tiles)[] = [];
  for (const item of tiles) {
    const row = rows.at(-1);
    if (row && !row[0]?.tile.by === !item.tile.by) row.push(item);
    else rows.push([item]);
  }
  return (
    <Page title={screen.title}>
      {tiles.length === 0 && <Empty icon={ChartColumn} title={t.dashboard.empty} />}
      <div className="stack">
        {rows.map((row) => (
          <div key={row[0]?.position} className={row[0]?.tile.by ? 'tiles charts' : 'tiles'}>
            {row.map(({ tile, entity, position }) => (
              <section key={position} className="tile framed" aria-label={tile.title}>
                <h2>{tile.title}</h2>
                <TileContent tile={tile} entity={entity} />
              </section>
            ))}
          </div>
        ))}
      </div>
    </Page>
  );
}

function TileContent({ tile, entity }: { tile: Tile; entity: EntityView }) {
  const { by, per, where, measure } = tile;
  const totals = useRead(
    request('GET /api/totals/:entity', {
      entity: entity.name,
      query: {
        measure: measureText(measure),
        by,
        per,
        where: where?.source,
      },
    }),
  );
  if (!totals.data) return <Pending query={totals} />;
  const { groups } = totals.data;
  if (groups.length === 0) return <p className="quiet-note">{t.dashboard.empty}</p>;
  if (!by) {
    return groups.map(({ currency, values, where }) => {
      const figure = formatMeasure(entity, measure, values[0], currency);
      const href = recordsPath(tile, currency ? { where, label: currency } : undefined);
      return (
        <Link key={where} className="figure" href={href} aria-label={`${tile.title}: ${figure}`}>
          {figure}
        </Link>
      );
    });
  }
  const charts = perCurrency(totals.data);
  if (charts.length === 1) return <Chart tile={tile} entity={entity} totals={totals.data} />;
  return charts.map((chart) => (
    <div key={String(chart.currency)} className="currency-chart">
      <h3>{chart.currency ?? t.common.restricted}</h3>
      <Chart tile={tile} entity={entity} totals={chart} />
    </div>
  ));
}

function Chart({ tile, entity, totals }: { tile: Tile; entity: EntityView; totals: Totals }) {
  const { per } = tile;
  const points = seriesOf(entity, tile, totals);
  const hasAxis = tile.chart === 'line' || (tile.chart === 'bar' && per);
  return hasAxis ? (
    <AxisChart points={points} line={tile.chart === 'line'} />
  ) : (
    <BarList points={points.filter((point) => point.href)} />
  );
}
