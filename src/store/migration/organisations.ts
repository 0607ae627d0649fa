import { organisationColumn, WITHIN_COLUMN } from '../../core/access/organisations.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import type { Connection } from '../database.ts';
import { dropIndexes, isUnique } from '../schema/indexes.ts';
import { table, tableName } from '../schema/names.ts';
import { SERIALS_PER_YEAR, seriesTable } from '../tables/series.ts';
import { dropColumn } from './alter.ts';
import type { KeptEntity } from './match.ts';

/** Whether an entity's records may now be in other organisations than before, or in none. */
export function changesOrganisation(match: KeptEntity, all: KeptEntity[]): boolean {
  const [former, present] = [match.from.within?.path, match.to.within?.path];
  if (!former || !present) return former !== present;
  const step = match.fields.find(({ to }) => to?.name === present[0]);
  if (step?.from?.name !== former[0] || former.length !== present.length) return true;
  const parent = all.find(({ to }) => to.name === step?.to?.to);
  return parent !== undefined && changesOrganisation(parent, all);
}

/** Adds or drops the column that repeats where a path of several steps leads. */
export async function alterWithinColumn(transaction: Connection, { from, to }: KeptEntity) {
  const [had, has] = [from, to].map((entity) => organisationColumn(entity) === WITHIN_COLUMN);
  // Values that come to collide are counted afterwards, instead of failing a statement now.
  await dropIndexes(transaction, tableName(to.name), isUnique);
  if (had && !has) await dropColumn(transaction, [to.name], WITHIN_COLUMN);
  if (had || !has) return;
  const { text } = transaction.dialect.types;
  await transaction.run(`ALTER TABLE ${table(to.name)} ADD COLUMN "${WITHIN_COLUMN}" ${text}`);
}

export async function fillWithinColumn(
  transaction: Connection,
  entities: readonly Entity[],
  entity: Entity,
): Promise<void> {
  if (organisationColumn(entity) !== WITHIN_COLUMN) return;
  const [first = '', ...rest] = entity.within?.path ?? [];
  let [sql, step] = [`${table(entity.name)}."${first}"`, getNamed(entity.fields, first)];
  for (const name of rest) {
    const parent = getNamed(entities, step.to ?? '');
    sql = `(SELECT "${name}" FROM ${table(parent.name)} WHERE id = ${sql})`;
    step = getNamed(parent.fields, name);
  }
  await transaction.run(`UPDATE ${table(entity.name)} SET "${WITHIN_COLUMN}" = ${sql}`);
}

/** Where one series covered all records, or now does, each counter goes on from the highest of any. */
export async function continueSharedSeries(transaction: Connection, entity: Entity): Promise<void> {
  const column = organisationColumn(entity);
  const holders = column
    ? await transaction.cells(`SELECT DISTINCT "${column}" FROM ${table(entity.name)}`)
    : [[null]];
  for (const [year, last] of await seriesTable.highest(transaction, entity.name)) {
    for (const [organisation] of holders as [string | null][])
      await seriesTable.raiseTo(transaction, { entity: entity.name, organisation }, year, last);
  }
}

/** Each organisation goes on from the highest number among the records that it now holds. */
export async function continueOwnSeries(transaction: Connection, entity: Entity): Promise<void> {
  const highest = await transaction.cells(
    `SELECT "${organisationColumn(entity)}", max(_serial) FROM ${table(entity.name)}
     WHERE _serial > 0 GROUP BY 1, _serial / ${SERIALS_PER_YEAR}`,
  );
  for (const [organisation, serial] of highest as [string | null, unknown][]) {
    const [year, last] = [
      Math.floor(Number(serial) / SERIALS_PER_YEAR),
      Number(serial) % SERIALS_PER_YEAR,
    ];
    await seriesTable.raiseTo(transaction, { entity: entity.name, organisation }, year, last);
  }
}
