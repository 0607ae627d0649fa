import { organisationColumn, WITHIN_COLUMN } from '../../core/access/organisations.ts';
import { hasLinks } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { hasStates } from '../../core/model/lifecycle.ts';
import type { Dialect } from '../dialect.ts';
import { hasColumn, isStored, tableName } from './names.ts';
import { fieldsIgnoringCase, lowerColumn } from './unique-columns.ts';

export interface Column {
  name: string;
  type: string;
  /** Absent on `id` and on the columns that the product adds. */
  field?: Field;
  /** The table whose `id` it holds. An owner's deletion takes the row with it. */
  references?: { table: string; isOwner: boolean };
}

export interface Table {
  name: string;
  columns: Column[];
  primaryKey: string[];
}

function tablesFor(path: string[], fields: Field[], own: Column[], dialect: Dialect): Table[] {
  const { text, integer } = dialect.types;
  const name = tableName(...path);
  const owned: Column[] = [
    { name: '_owner', type: `${text} NOT NULL`, references: { table: name, isOwner: true } },
    { name: '_position', type: `${integer} NOT NULL` },
  ];
  const pointing = (field: Field) =>
    field.to ? { references: { table: field.to, isOwner: false } } : {};
  const columns = fields
    .filter((field) => hasColumn(field) && field.name !== 'id')
    .map((field) => ({
      name: field.name,
      type: dialect.columnType(field),
      field,
      ...pointing(field),
    }));
  const children = fields.filter(isStored).flatMap((field): Table[] => {
    if (field.fields) return tablesFor([...path, field.name], field.fields, owned, dialect);
    if (!hasLinks(field)) return [];
    const target = { name: '_target', type: `${text} NOT NULL`, ...pointing(field) };
    return [
      {
        name: tableName(...path, field.name),
        columns: [...owned, target],
        primaryKey: ['_owner', '_target'],
      },
    ];
  });
  return [
    {
      name,
      columns: [{ name: 'id', type: `${text} NOT NULL` }, ...own, ...columns],
      primaryKey: ['id'],
    },
    ...children,
  ];
}

/**
 * An entity's table and those of its lines and refs. `_stay` is the version at which the present
 * stay began; `_serial` orders the numbers of a series.
 */
export function tablesOf(entity: Entity, dialect: Dialect): Table[] {
  const own = [hasStates(entity) ? '_stay' : undefined, entity.number && '_serial']
    .filter((name) => name !== undefined)
    .map((name) => ({ name, type: dialect.types.integer }));
  if (organisationColumn(entity) === WITHIN_COLUMN)
    own.push({ name: WITHIN_COLUMN, type: dialect.types.text });
  for (const field of fieldsIgnoringCase(entity))
    own.push({ name: lowerColumn(field), type: dialect.types.text });
  return tablesFor([entity.name], entity.fields, own, dialect);
}

/** Deferred, so that the order of the writes within a transaction does not matter. */
export function foreignKey({ table, isOwner }: NonNullable<Column['references']>): string {
  return `REFERENCES "${table}" (id)${isOwner ? ' ON DELETE CASCADE' : ''} DEFERRABLE INITIALLY DEFERRED`;
}

export function createTables(tables: Table[], dialect: Dialect): string[] {
  // SQLite cannot add a foreign key later; PostgreSQL cannot name a table that is yet to come.
  const isInline = dialect.name === 'sqlite';
  const creations = tables.map(({ name, columns, primaryKey }) => {
    const definitions = columns.map(
      (column) =>
        `"${column.name}" ${column.type}${isInline && column.references ? ` ${foreignKey(column.references)}` : ''}`,
    );
    return `CREATE TABLE "${name}" (${definitions.join(', ')}, PRIMARY KEY (${primaryKey.join(', ')}))${dialect.tableOptions}`;
  });
  const keys = tables.flatMap(({ name, columns }) =>
    columns.flatMap((column) =>
      column.references && !isInline
        ? `ALTER TABLE "${name}" ADD FOREIGN KEY ("${column.name}") ${foreignKey(column.references)}`
        : [],
    ),
  );
  return [...creations, ...keys];
}
