import { typeOfField } from '../../core/expression/types.ts';
import type { Field } from '../../core/model/entity.ts';
import { Decimal } from '../../core/values/decimal.ts';
import type { Value } from '../../core/values/value.ts';
import type { Parameter } from '../../store/database.ts';
import type { Dialect } from '../../store/dialect.ts';
import { ownTables } from '../../store/formats/formats.ts';
import { columnReader } from '../../store/migration/column-cells.ts';
import { encodeField } from '../../store/rows.ts';
import { entitiesOf, type Layout } from '../../store/schema/layout.ts';
import { tablesOf } from '../../store/schema/record-tables.ts';
import { filesTable } from '../../store/tables/files.ts';
import { type Meta, metaTable } from '../../store/tables/meta.ts';

// A backup's entries are a `Header`, then for each table a `Section` and its rows as arrays.
// Cells are the same from either database: decimals as text, bytes in Base64.

export interface Header {
  createdAt: string;
  meta: Meta;
}

export interface Section {
  table: string;
  columns: string[];
}

export interface Contents {
  createdAt: string;
  records: number;
  files: number;
}

export interface PortableColumn {
  name: string;
  sql: string;
  toJson(cell: unknown): unknown;
  fromJson(json: unknown): Parameter;
}

export interface PortableTable {
  name: string;
  key: string[];
  columns: PortableColumn[];
  /** What its rows are counted as. */
  holds?: 'records' | 'files';
}

function plainColumn(name: string): PortableColumn {
  return { name, sql: `"${name}"`, toJson: (cell) => cell, fromJson: (json) => json as Parameter };
}

function bytesColumn(name: string): PortableColumn {
  return {
    ...plainColumn(name),
    toJson: (cell) => (cell as Buffer | null)?.toString('base64') ?? null,
    fromJson: (json) => (json === null ? null : Buffer.from(json as string, 'base64')),
  };
}

function fieldColumn(field: Field, dialect: Dialect): PortableColumn {
  const { sql, decode } = columnReader(field, dialect);
  const isNumber = typeOfField(field, '').kind === 'number';
  const revive = (json: unknown) =>
    isNumber && json !== null ? Decimal.from(json as string) : (json as Value);
  return {
    name: field.name,
    sql,
    toJson: decode,
    fromJson: (json) => encodeField(field, revive(json), dialect),
  };
}

/** People come first, since nearly every row points at one. */
export function portableTables(layout: Layout, format: number, dialect: Dialect): PortableTable[] {
  const entities = entitiesOf(layout).sort(
    (a, b) => Number(b.name === 'User') - Number(a.name === 'User'),
  );
  const records = entities.flatMap((entity) =>
    tablesOf(entity, dialect).map(
      ({ name, primaryKey, columns }): PortableTable => ({
        name,
        key: primaryKey,
        columns: columns.map(({ name, field }) =>
          field ? fieldColumn(field, dialect) : plainColumn(name),
        ),
        holds: name === entity.name ? 'records' : undefined,
      }),
    ),
  );
  const own = ownTables(format)
    .filter(({ name }) => name !== metaTable.name)
    .map(
      ({ name, primaryKey, columns }): PortableTable => ({
        name,
        key: primaryKey,
        columns: columns.map(({ name, type }) =>
          (type === 'bytes' ? bytesColumn : plainColumn)(name),
        ),
        holds: name === filesTable.name ? 'files' : undefined,
      }),
    );
  return [...records, ...own];
}
