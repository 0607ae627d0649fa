import { inputsOfKind } from '../core/expression/reads.ts';
import { recordType, TEXT } from '../core/expression/types.ts';
import { isSingleReference, traitsOf } from '../core/fields/traits.ts';
import { memoize } from '../core/memo.ts';
import type { Entity, Field } from '../core/model/entity.ts';
import { getNamed } from '../core/model/model.ts';
import { nameInWords } from '../core/model/names.ts';
import { LONGEST_WORD, searchWords } from '../core/values/text.ts';
import { asList, type Row, unchanged, type Value } from '../core/values/value.ts';
import type { Connection } from './database.ts';
import { hasColumn, isStored } from './schema/names.ts';
import type { Compiler } from './sql/compiler.ts';
import { and, FALSE, TRUE } from './sql/logic.ts';
import { deadlineCheckOn, rowsOf } from './sql/members.ts';
import type { TableRow } from './sql/term.ts';

// The index holds one token `entity.field:word` for each word, so that a search can name exactly
// the fields that its asker may read.

const UNSEARCHED = ['id', 'version', 'state'];
/** PostgreSQL keeps at most a megabyte of tokens for a record. */
const MOST_BYTES = 800_000;
const TOKEN_OVERHEAD = 4;
const LARGEST_WORD_BYTES = LONGEST_WORD * 4;

/** Bounds the memory of a long transaction. */
const MOST_WAITING = 1000;
let indexed = 0;

const isSearched = (field: Field) =>
  isStored(field) && traitsOf(field).search !== 'none' && !UNSEARCHED.includes(field.name);
const searchedFields = memoize((entity: Entity) =>
  entity.fields.filter((field) => isSearched(field) && traitsOf(field).search === 'words'),
);
const token = (entity: Entity, field: Field, word: string) =>
  `${entity.name}.${field.name}:${word}`;

function textOf(field: Field, value: Value | undefined): string {
  const cells = field.fields?.filter(isSearched);
  const texts = asList(value).map((item) => {
    if (cells) return cells.map((cell) => textOf(cell, (item as Row)[cell.name])).join(' ');
    return field.options ? `${item} ${nameInWords(String(item))}` : String(item);
  });
  return texts.join(' ');
}

/** As many of a field's tokens as fit into `room` bytes, between spaces. */
function tokensOf(entity: Entity, field: Field, value: Value | undefined, room: number): string {
  const prefix = token(entity, field, '');
  const words = searchWords(textOf(field, value));
  let used = 0;
  const fitting =
    words.length * (prefix.length + LARGEST_WORD_BYTES + TOKEN_OVERHEAD) <= room
      ? words
      : words.filter((word) => {
          used += Buffer.byteLength(prefix + word) + TOKEN_OVERHEAD;
          return used <= room;
        });
  return fitting.length > 0 ? prefix + fitting.join(` ${prefix}`) : '';
}

export async function indexRecord(
  transaction: Connection,
  entity: Entity,
  before: Row | undefined,
  after: Row,
) {
  const fields = searchedFields(entity);
  if (before && fields.every((field) => unchanged(before[field.name], after[field.name]))) return;
  // Each field has its own share, so that a hidden one cannot crowd out a readable one.
  const tokens = fields
    .map((field) => tokensOf(entity, field, after[field.name], MOST_BYTES / fields.length))
    .filter(Boolean);
  if (tokens.length === 0) return unindexRecord(transaction, after.id);
  const { put, flush } = transaction.dialect.search;
  await transaction.run(put, [after.id, tokens.join(' ')]);
  if (++indexed % MOST_WAITING === 0) for (const sql of flush) await transaction.run(sql);
}

export async function unindexRecord(transaction: Connection, id: string): Promise<void> {
  await transaction.run(transaction.dialect.search.remove, [id]);
}

/** The ids of an entity's records that meet a condition, whether or not they can be read. */
function idsWhere(
  compiler: Compiler,
  entity: Entity,
  condition: (row: TableRow) => string,
): string[] {
  const { from, item } = rowsOf(compiler, recordType(entity.name));
  const met = condition(item);
  return met === FALSE
    ? []
    : [`SELECT ${item.alias}.id FROM ${from} WHERE ${and(deadlineCheckOn(compiler, item), met)}`];
}

/** Queries for the ids of the records that have the word in a field that the viewer reads there. */
function holdingWord(compiler: Compiler, entity: Entity, fields: Field[], word: string): string[] {
  const { statement } = compiler;
  const { dialect } = statement;
  const { from, item } = rowsOf(compiler, recordType(entity.name));
  const byGuard = new Map<string, string[]>();
  for (const field of fields) {
    const guard = compiler.canReadField(item, field.name);
    if (guard !== FALSE)
      byGuard.set(guard, [...(byGuard.get(guard) ?? []), token(entity, field, word)]);
  }
  return [...byGuard].map(([guard, tokens]) => {
    const matching = dialect.search.matching(
      statement.parameter(dialect.search.anyPrefix(tokens), TEXT),
    );
    const id = `${item.alias}.id`;
    return guard === TRUE
      ? matching
      : `SELECT ${id} FROM ${from} WHERE ${and(dialect.among(id, matching), guard)}`;
  });
}

function amongAny({ statement }: Compiler, id: string, queries: string[]): string {
  return queries.length > 0 ? statement.dialect.among(id, queries.join(' UNION ALL ')) : FALSE;
}

const titleFields = memoize((entity: Entity) => {
  const nodes = entity.title.flatMap((part) =>
    typeof part === 'string' ? [] : inputsOfKind(part.root, 'member'),
  );
  const names = nodes.flatMap((node) => (node.target.kind === 'variable' ? node.name : []));
  return searchedFields(entity).filter((field) => names.includes(field.name));
});

function referringToWord(compiler: Compiler, entity: Entity, field: Field, word: string): string[] {
  const target = getNamed(compiler.model.entities, field.to ?? '');
  const titled = idsWhere(compiler, target, (row) =>
    and(
      amongAny(
        compiler,
        `${row.alias}.id`,
        holdingWord(compiler, target, titleFields(target), word),
      ),
      compiler.canRead(row),
    ),
  );
  return idsWhere(compiler, entity, (row) =>
    and(
      amongAny(compiler, `${row.alias}."${field.name}"`, titled),
      compiler.canReadField(row, field.name),
    ),
  );
}

/** A record's own choices are found by their labels, so that changing one costs no indexing. */
function choosingWord(compiler: Compiler, entity: Entity, field: Field, word: string): string[] {
  const options = (field.options ?? []).filter(({ value, label }) =>
    searchWords(`${value} ${label}`).some((own) => own.startsWith(word)),
  );
  if (options.length === 0) return [];
  const values = options.map(({ value }) => compiler.statement.parameter(value, TEXT));
  return idsWhere(compiler, entity, (row) =>
    and(
      `${row.alias}."${field.name}" IN (${values.join(', ')})`,
      compiler.canReadField(row, field.name),
    ),
  );
}

/** Each word must start a word of a readable field, or of the title of a record referred to. */
export function matchesSearch(
  compiler: Compiler,
  entity: Entity,
  row: TableRow,
  words: string[],
): string {
  const choices = entity.fields.filter(
    (field) => isSearched(field) && traitsOf(field).search === 'option',
  );
  const references = entity.fields.filter(
    (field) => isSingleReference(field) && hasColumn(field) && !field.builtIn,
  );
  return and(
    ...words.map((word) =>
      amongAny(compiler, `${row.alias}.id`, [
        ...holdingWord(compiler, entity, searchedFields(entity), word),
        ...choices.flatMap((field) => choosingWord(compiler, entity, field, word)),
        ...references.flatMap((field) => referringToWord(compiler, entity, field, word)),
      ]),
    ),
  );
}
