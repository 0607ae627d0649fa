import { fieldsOf, TEXT, typeOfField } from '../../core/expression/types.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Value, Values } from '../../core/values/value.ts';
import { isStored } from '../schema/names.ts';
import { cellDecoder, isTrue, jsonCell } from './cells.ts';
import type { Compiler } from './compiler.ts';
import { filtered, tabulate, toList } from './lists.ts';
import { and, FALSE, TRUE } from './logic.ts';
import { member, rowsOf } from './members.ts';
import type { List, TableRow, Term } from './term.ts';

interface Output {
  sql: string;
  decode(cell: unknown): Value;
}

/** Gives one value of a result row. */
export type Getter<Result = Value> = (cells: unknown[]) => Result;

/** The columns of a SELECT, each with the way to read it back. */
export class Selection {
  private readonly columns = new Map<string, number>();

  /** With `storedOnly`, lines come as the write path needs them: without virtual fields. */
  constructor(
    private readonly compiler: Compiler,
    private readonly storedOnly = false,
  ) {}

  get sql(): string {
    return [...this.columns.keys()].join(', ') || '1';
  }

  raw(sql: string): Getter<unknown> {
    const index = this.columns.get(sql) ?? this.columns.size;
    this.columns.set(sql, index);
    return (cells) => cells[index];
  }

  flag(condition: string): Getter<boolean> {
    if (condition === TRUE || condition === FALSE) return () => condition === TRUE;
    const cell = this.raw(condition);
    return (cells) => isTrue(cell(cells));
  }

  has(sql: string): boolean {
    return this.columns.has(sql);
  }

  /** With `limit`, a list gives only that many of its items. */
  value(term: Term, limit?: number): Getter {
    if (term.kind === 'known') return () => term.value;
    const { sql, decode } = this.output(term, limit);
    const cell = this.raw(sql);
    return (cells) => decode(cell(cells));
  }

  private output(term: Term, limit?: number): Output {
    const { statement } = this.compiler;
    if (term.type.kind === 'list') return this.list(toList(statement, term), limit);
    if (term.kind === 'known' && (term.type.kind === 'line' || term.type.kind === 'object')) {
      return { sql: "''", decode: () => term.value };
    }
    if (term.kind === 'pick' && term.options.every((option) => option.kind === 'known')) {
      const values = term.options.map((option) => option.value);
      return {
        sql: term.index,
        decode: (cell) => (cell === null ? null : (values[Number(cell)] ?? null)),
      };
    }
    if (term.type.kind === 'line')
      return term.kind === 'row' ? this.line(term) : this.lineById(term);
    const { sql, type, scale } = statement.scalar(term);
    return { sql: statement.dialect.cell(sql, type), decode: cellDecoder(type, scale) };
  }

  private list(list: List, limit?: number): Output {
    const { statement } = this.compiler;
    const item = this.output(list.item);
    const { from, order } = tabulate(statement, list, item.sql);
    const kept = limit
      ? `(SELECT * FROM ${from} ORDER BY ${order} LIMIT ${limit}) ${statement.alias()}`
      : from;
    return {
      sql: `(SELECT ${statement.dialect.jsonList('v', order)} FROM ${kept})`,
      decode: (cell) => jsonCell(cell).map(item.decode),
    };
  }

  private line(row: TableRow): Output {
    const { compiler } = this;
    const entity = row.type.kind === 'line' ? row.type.entity : '';
    const output = (field: Field) =>
      this.output(member(compiler, row, field.name, typeOfField(field, entity)));
    const fields = fieldsOf(compiler.model.entities, row.type).filter(
      (field) => !this.storedOnly || isStored(field),
    );
    const cells = [
      ...['id', '_owner'].map((name) => ({
        name,
        sql: `${row.alias}.${name}`,
        decode: cellDecoder(TEXT),
      })),
      ...fields.map((field) => ({ name: field.name, ...output(field) })),
    ];
    return {
      sql: compiler.statement.dialect.jsonArray(cells.map((cell) => cell.sql)),
      decode(json) {
        if (json === null) return null;
        const [values, line] = [jsonCell(json), {} as Values];
        for (const [index, cell] of cells.entries()) line[cell.name] = cell.decode(values[index]);
        return line;
      },
    };
  }

  private lineById(term: Term): Output {
    const rows = rowsOf(this.compiler, term.type);
    const { where } = filtered(
      rows,
      `${rows.item.alias}.id = ${this.compiler.statement.scalar(term).sql}`,
    );
    const { sql, decode } = this.line(rows.item);
    return { sql: `(SELECT ${sql} FROM ${rows.from} WHERE ${and(...where)})`, decode };
  }
}
