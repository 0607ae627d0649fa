import type { Fault } from '../../core/errors.ts';
import { fault, faultOfField } from '../../core/errors.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { LONGEST_LIST } from '../../core/fields/shared/list.ts';
import { hasLinks } from '../../core/fields/traits.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import type { Values as StoredValues } from '../../core/values/value.ts';
import type { Context } from '../../engine/context.ts';
import { isFault, readCell, splitList } from '../cells/read-cell.ts';
import { type Directory, directoriesFor, keyFields } from '../keys.ts';
import { describeFaulty, isFaulty, quoted } from '../sheet/sheet.ts';
import type { Column } from './columns.ts';
import { currencyFault } from './currencies.ts';
import type { Destination, Target } from './destination.ts';
import { type Gathered, idInFile, recordsNamed, textIn } from './gather.ts';
import type { Source, UsedColumn } from './source.ts';
import type { FileRow, Spool } from './spool.ts';

type Values = Record<string, unknown>;

export interface RowFault {
  row: FileRow;
  fault: Fault;
}

/** A record's rows as the values of one write. */
export interface Assembled {
  values: Values;
  /** For each lines field, the rows that its lines came from. */
  origins: Map<string, FileRow[]>;
  /** Fields that refer to a record of the file which is yet to be written. */
  postponed: string[];
  faults: RowFault[];
  /** True if it refers to a record of the file that was refused. */
  isStranded: boolean;
}

const NOT_YET = Symbol('not yet written');
const STRANDED = Symbol('refused');
type Pending = typeof NOT_YET | typeof STRANDED;

export const faultAt = (
  row: FileRow,
  code: string,
  field: string | null,
  message: Message,
): RowFault => ({
  row,
  fault: fault(code, field, message),
});

/** In a column that is left out, a cell without a value does no harm. */
function faultyCellsIn(row: FileRow, columns: Column[]): RowFault[] {
  if (!row.cells.some(isFaulty)) return [];
  return columns.flatMap(({ index, use, identifies, target }) => {
    const cell = row.cells[index];
    if (!isFaulty(cell) || !(use === 'imported' || use === 'key' || identifies)) return [];
    return faultAt(row, cell.fault, target?.name ?? null, describeFaulty(cell));
  });
}

export class Assembler {
  readonly directoryOf: (entity: Entity) => Directory;

  constructor(
    private readonly context: Context,
    private readonly destination: Destination,
    private readonly sources: Source[],
    private readonly spool: Spool | undefined,
  ) {
    this.directoryOf = directoriesFor(context);
  }

  async assemble({ rows }: Gathered): Promise<Assembled> {
    const made: Assembled = {
      values: {},
      origins: new Map(),
      postponed: [],
      faults: [],
      isStranded: false,
    };
    const [first] = rows;
    if (rows.length > LONGEST_LIST + 1) {
      made.faults.push(
        faultAt(first, 'OUT_OF_RANGE', null, (m) => m.imports.tooManyLines(LONGEST_LIST)),
      );
      return made;
    }
    for (const row of rows) {
      const { columns, used, width } = this.sources[row.file] as Source;
      if (width !== undefined && row.cells.length !== width) {
        const { length } = row.cells;
        const message: Message = (m) => m.imports.rowWidth(length, width);
        made.faults.push(faultAt(row, 'BAD_REQUEST', null, message));
        continue;
      }
      made.faults.push(...faultyCellsIn(row, columns));
      if (row !== first && row.file === 0 && !used.some(({ target }) => target.within)) {
        made.faults.push(faultAt(row, 'DUPLICATE', null, (m) => m.imports.sameKey(first.line)));
        continue;
      }
      const lines = new Map<Field, Values>();
      for (const column of used) {
        const { within, field, name } = column.target;
        const text = textIn(row, column);
        if (within && text && !lines.has(within)) lines.set(within, {});
        if (within) continue;
        if (row === first) await this.fill(made, made.values, row, column);
        else if (text && text !== textIn(first, column)) {
          const message: Message = (m) => m.imports.differsFromLine(field.label, first.line);
          made.faults.push(faultAt(row, 'INVALID', name, message));
        }
      }
      for (const [within, line] of lines) {
        for (const column of used)
          if (column.target.within === within) await this.fill(made, line, row, column);
        if (!made.origins.has(within.name)) {
          made.origins.set(within.name, []);
          made.values[within.name] = [];
        }
        made.origins.get(within.name)?.push(row);
        (made.values[within.name] as Values[]).push(line);
      }
      for (const column of used) {
        const { field, within, name } = column.target;
        if (!field.currencyValue) continue;
        const line = (within && lines.get(within)) ?? {};
        const read = { record: made.values as StoredValues, line: line as StoredValues };
        const unfit = await currencyFault(this.context, field, textIn(row, column), read);
        if (unfit) made.faults.push({ row, fault: faultOfField(name, field.label, unfit) });
      }
    }
    return made;
  }

  private async fill(
    made: Assembled,
    values: Values,
    row: FileRow,
    { index, target, reading }: UsedColumn,
  ) {
    // `faultyCellsIn` has reported it.
    if (isFaulty(row.cells[index])) return;
    const { field, within } = target;
    const read = readCell(row.cells[index], field, reading);
    const value = field.to && typeof read === 'string' ? await this.refer(read, target) : read;
    if (value === NOT_YET) made.postponed.push((within ?? field).name);
    else if (value === STRANDED) made.isStranded = true;
    else if (isFault(value)) {
      const name = within ? `${within.name}.${field.name}` : field.name;
      made.faults.push({ row, fault: faultOfField(name, field.label, value) });
    } else if (value !== null || this.keepsEmpty(field)) values[field.name] = value;
  }

  /** An empty cell leaves a new record its default, but an existing one is taken as it is. */
  private keepsEmpty(field: Field): boolean {
    const wouldBeFilled =
      field.name === 'createdBy' || (field.default !== undefined && !field.required);
    return this.destination.adopt && wouldBeFilled;
  }

  private async refer(
    text: string,
    target: Target,
  ): Promise<string | string[] | FieldFault | Pending> {
    const whole = await this.find(text, target);
    if (!hasLinks(target.field)) return whole;
    if (!isFault(whole)) return typeof whole === 'string' ? [whole] : whole;
    const ids: string[] = [];
    for (const item of splitList(text, true)) {
      const id = await this.find(item, target);
      if (typeof id !== 'string') return id;
      ids.push(id);
    }
    return ids;
  }

  /** Finds the record that a cell names: by a unique field, then among the file's own rows, then by title. */
  private async find(text: string, { field, by }: Target): Promise<string | FieldFault | Pending> {
    const entity = getNamed(this.context.app.model.entities, field.to ?? '');
    const directory = this.directoryOf(entity);
    const byKey = await directory.byKey(text, by);
    const spool = entity === this.destination.entity ? this.spool : undefined;
    if (byKey.length > 0) {
      // The file's own ids may be numbers that a unique field of another record has too.
      const rivals = (by ? undefined : spool?.named(idInFile(text))) ?? [];
      const others = rivals.filter((record) => !byKey.includes(spool?.idOf(record) ?? ''));
      return onlyOf([...byKey, ...others.map(String)], text, directory);
    }
    const inFile = spool ? recordsNamed(spool, text) : [];
    const stored = by?.unique ? [] : await directory.byTitle(text);
    const ids = inFile.map((record) => spool?.idOf(record));
    const [only, ...others] = new Set([...ids, ...stored]);
    if (inFile.length !== 1 || others.length > 0)
      return onlyOf([...inFile.map(String), ...stored], text, directory);
    return only === undefined ? NOT_YET : (only ?? STRANDED);
  }
}

export function onlyOf(
  ids: string[],
  text: string,
  { entity, ways, lacks }: Directory,
): string | FieldFault {
  const [only] = ids;
  if (only !== undefined && ids.length === 1) return only;
  return new FieldFault('UNKNOWN_REFERENCE', (m) => {
    if (only !== undefined) return m.imports.manyMatches(quoted(text), entity.label);
    if (lacks && keyFields(entity).length > 0)
      return m.imports.namedWithin(quoted(text), entity.label, lacks.label);
    const keys = ways.join(', ').replace(/, id$/, `${m.imports.or}id`);
    return m.imports.noMatch(quoted(text), keys, entity.label);
  });
}
