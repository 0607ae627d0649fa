import { basename, extname } from 'node:path';
import type { FileChoices } from '../../core/api/transfer.ts';
import { refusal } from '../../core/errors.ts';
import { ENGLISH, verbatim } from '../../core/messages/catalogue.ts';
import { DEFAULT_LIMITS } from '../../core/model/model.ts';
import { notationOf } from '../cells/notation.ts';
import { isNothing } from '../cells/read-cell.ts';
import { nameKey } from '../sheet/header.ts';
import {
  type Cell,
  describeFaulty,
  isFaulty,
  MOST_COLUMNS,
  quoted,
  unreadable,
} from '../sheet/sheet.ts';
import { survey } from '../sheet/survey.ts';
import { columnName, openTables, type Table } from '../sheet/table.ts';
import { capitalised, entityNamer, fieldNamer, singular } from './names.ts';
import { type FieldKeys, Profile } from './profile.ts';

export interface InferredField {
  name: string;
  column: string;
  keys: FieldKeys;
  profile: Profile;
}

export interface InferredEntity {
  name: string;
  /** The name of its sheet or file. */
  title: string;
  sheet?: string;
  fields: InferredField[];
  key?: InferredField;
}

export interface Inferred {
  name: string;
  /** Each comes after those that it refers to. */
  entities: InferredEntity[];
}

const KEY_HEADER = /(^|[^a-z])(id|code|no|nr|number|nummer|key|sku|ref|e-?mail)\.?$|#$/i;
const isKeyHeader = (header: string) => KEY_HEADER.test(header.replace(/([a-z])([A-Z])/g, '$1 $2'));

const MOST_CELLS_NAMED = 50;

/** Notes the cells that have no value, from which no type may be inferred. */
class FaultyCells {
  private readonly first: string[] = [];
  private count = 0;

  see(cells: Cell[]): void {
    for (const cell of cells.filter(isFaulty))
      if (++this.count <= MOST_CELLS_NAMED) this.first.push(describeFaulty(cell)(ENGLISH));
  }

  refuseAny(sheet = ''): void {
    if (this.count === 0) return;
    const lead = `The sheet ${quoted(sheet)} has cells without a value.`;
    const more = this.count - this.first.length;
    throw unreadable(
      verbatim([lead, ...this.first, ...(more ? [`… and ${more} more.`] : [])].join('\n')),
    );
  }
}

async function entityOf(
  table: Table,
  name: string,
  title: string,
  others: string[],
  choices: FileChoices,
): Promise<InferredEntity> {
  const thisYear = new Date().getFullYear();
  const profileAt = (index: number) => {
    const header = table.headers[index] ?? '';
    return new Profile(
      header,
      thisYear,
      index === 0 || isKeyHeader(header) || others.includes(nameKey(header)),
    );
  };
  const profiles = table.headers.slice(0, MOST_COLUMNS).map((_, index) => profileAt(index));
  const { delimiter } = table.sheet;
  const faulty = new FaultyCells();
  faulty.see(table.headerCells);
  const { rows } = await survey(table, DEFAULT_LIMITS.MAX_IMPORT_ROWS, ({ cells, line }) => {
    faulty.see(cells);
    while (!delimiter && profiles.length < cells.length) profiles.push(profileAt(profiles.length));
    for (const [index, profile] of profiles.entries()) profile.see(cells[index], line);
  });
  faulty.refuseAny(table.sheet.name);
  const around = {
    locale: 'en',
    choices,
    delimiter,
    columns: profiles.flatMap((it) => it.evidence ?? []),
  };
  const nameFor = fieldNamer(name);
  const fields = profiles.flatMap((profile, index) => {
    if (!profile.header && profile.filled === 0) return [];
    const column = columnName(table, index);
    const { way, doubt } = profile.evidence ? notationOf(profile.evidence, around) : {};
    if (doubt)
      throw refusal(
        'BAD_REQUEST',
        verbatim(`The column ${quoted(column)} ${doubt(ENGLISH)} See --dates and --decimal.`),
      );
    return {
      name: nameFor(column),
      column,
      profile,
      keys: profile.fieldKeys(way === 'comma' ? way : 'point'),
    };
  });
  // Only the first column: a later one such as `customer id` may be distinct by chance.
  const key = fields
    .slice(0, 1)
    .find(
      ({ profile, keys }) =>
        ['text', 'integer', 'email'].includes(keys.type) &&
        rows > 1 &&
        profile.values.size === rows &&
        profile.isComplete &&
        ![...profile.values].some((text) => isNothing(text, keys.type === 'text')),
    );
  if (key && isKeyHeader(key.column)) Object.assign(key.keys, { required: true, unique: true });
  return { name, title, sheet: table.sheet.name, fields, key };
}

function refersTo({ column, profile }: InferredField, { name, key }: InferredEntity): boolean {
  if (!key || profile.filled === 0 || !profile.isComplete) return false;
  const own = isKeyHeader(key.column) && /^\w{0,6}$/.test(key.column) ? [] : [key.column];
  const names = [name, `${name} id`, `${name} ${key.column}`, ...own.filter(isKeyHeader)];
  return (
    names.map(nameKey).includes(nameKey(column)) &&
    [...profile.values].every((it) => key.profile.values.has(it))
  );
}

/** Makes references of the columns that hold another sheet's keys, short of a circle. */
function linked(entities: InferredEntity[]): InferredEntity[] {
  const [ordered, met] = [new Set<InferredEntity>(), new Set<InferredEntity>()];
  function visit(entity: InferredEntity): void {
    if (met.has(entity)) return;
    met.add(entity);
    for (const field of entity.fields.filter((it) => it !== entity.key)) {
      const other = entities.find((it) => it !== entity && refersTo(field, it));
      if (other) visit(other);
      if (!other?.key || !ordered.has(other)) continue;
      other.key.keys.unique = true;
      field.keys = { type: 'ref', to: other.name };
    }
    ordered.add(entity);
  }
  for (const entity of entities) visit(entity);
  return [...ordered];
}

/** An entity for a CSV file, or for each sheet of a workbook. */
export async function inferFrom(path: string, choices: FileChoices): Promise<Inferred> {
  const name = capitalised(
    basename(path, extname(path))
      .replace(/[_\s-]+/g, ' ')
      .trim(),
  );
  const tables = await openTables(path, () => false, choices);
  const titleOf = ({ sheet }: Table) =>
    !sheet.name ||
    (tables.length === 1 && /^(sheet|tabelle|feuil|hoja|blad) ?\d*$/i.test(sheet.name))
      ? name
      : sheet.name;
  const titles = tables.map((table) => nameKey(singular(titleOf(table))));
  const nameFor = entityNamer();
  const entities: InferredEntity[] = [];
  for (const table of tables)
    entities.push(await entityOf(table, nameFor(titleOf(table)), titleOf(table), titles, choices));
  return { name, entities: linked(entities) };
}
