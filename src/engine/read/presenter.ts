import { type Person, personOf } from '../../core/access/actor.ts';
import type { FileInfo, JsonValue, LineView, Reference } from '../../core/api/records.ts';
import type { Template } from '../../core/expression/tree.ts';
import { itemType, TEXT } from '../../core/expression/types.ts';
import { holdsFiles } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { displayText, withCurrency } from '../../core/values/format.ts';
import { asList, identity, own, type Value } from '../../core/values/value.ts';
import { readEach } from '../../store/database.ts';
import { member } from '../../store/sql/members.ts';
import { type Getter, Selection } from '../../store/sql/selection.ts';
import { scalar, type TableRow, type Term } from '../../store/sql/term.ts';
import { filesTable } from '../../store/tables/files.ts';
import { changesAny } from '../change-events.ts';
import type { Context } from '../context.ts';
import type { Query } from '../query.ts';
import { readByIds } from './by-id.ts';

/** A title may show a record, whose title may show another. */
const DEEPEST_TITLE = 3;
/** A title is repeated wherever its record is mentioned, so a longer one is cut. */
const LONGEST_TITLE = 500;

function shortened(title: string): string {
  if (title.length <= LONGEST_TITLE) return title;
  // The cut must not leave half of a surrogate pair.
  return `${title.slice(0, LONGEST_TITLE - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** As much of a part of a title as can be shown. */
function selectPart({ statement }: Query, selection: Selection, part: Term): Getter {
  if (part.type.kind !== 'text' || part.kind === 'known')
    return selection.value(part, LONGEST_TITLE);
  const { sql } = statement.scalar(part);
  const isSelected = selection.has(statement.dialect.cell(sql, part.type));
  return selection.value(
    scalar(part.type, isSelected ? sql : `substr(${sql}, 1, ${LONGEST_TITLE + 1})`),
  );
}

/** The values of a title's parts, and the record's number to fall back on. */
export type TitleValues = { parts: Value[]; number: Value; currencies?: Value[] };

export function selectTitle(
  query: Query,
  selection: Selection,
  entity: Entity,
  row: TableRow,
): Getter<TitleValues> {
  const { compiler } = query;
  const parts = entity.title.map((part) =>
    typeof part === 'string'
      ? () => null
      : selectPart(query, selection, compiler.term(part.root, { record: row })),
  );
  const number = entity.number
    ? selection.value(member(compiler, row, 'number', TEXT))
    : () => null;
  const currencies = entity.title.map((part) =>
    typeof part === 'object' && part.currency
      ? selection.value(compiler.term(part.currency.root, { record: row }))
      : undefined,
  );
  const showsAmounts = currencies.some(Boolean);
  return (cells) => ({
    parts: parts.map((get) => get(cells)),
    number: number(cells),
    currencies: showsAmounts ? currencies.map((get) => get?.(cells) ?? null) : undefined,
  });
}

const isPlainText = memoize(
  ([only, ...others]: Template) =>
    others.length === 0 &&
    typeof only === 'object' &&
    only.root.type.kind === 'text' &&
    !only.root.type.options,
);

/** The reader's own name came with their identity, unless this very write may have changed it. */
function selfByName(
  { actor, reader, changeEvents }: Context & { changeEvents?: Set<string> },
  { title: [first, second] }: Entity,
): Person | undefined {
  const isName =
    typeof first === 'object' && first.source === 'record.name' && second === undefined;
  const mayBeStale = changeEvents ? changesAny(changeEvents, 'User') : 'run' in reader;
  return isName && !mayBeStale ? personOf(actor) : undefined;
}

/** Leaves out of a finished value's lists the records that the reader cannot see, as a read does. */
export function withoutUnreadable(value: JsonValue, field: Field): JsonValue {
  if (!Array.isArray(value)) return value;
  if (field.to) return value.filter((item) => (item as Reference).title !== null);
  for (const line of value as Record<string, JsonValue>[]) {
    for (const cell of field.fields ?? []) {
      if (Object.hasOwn(line, cell.name))
        line[cell.name] = withoutUnreadable(line[cell.name] ?? null, cell);
    }
  }
  return value;
}

/**
 * Turns values into what one reader is shown. The titles and files that they name are filled in by
 * `finish`, with one query for each entity, however many there are.
 */
export class Presenter {
  private readonly references = new Map<string, Map<string, Reference>>();
  private readonly files = new Map<string, FileInfo>();
  private latest: { entity: string; reference: Reference } | undefined;
  private readonly afterwards: (() => void)[] = [];
  /** How many titles and file names are to be filled in, counting repeats. */
  mentions = 0;

  constructor(
    private readonly context: Context,
    private readonly depth = 0,
  ) {}

  reference(entity: string, id: string): Reference {
    this.mentions++;
    // A page names the same record again and again, and comparing ids is quicker than hashing them.
    if (id === this.latest?.reference.id && entity === this.latest.entity)
      return this.latest.reference;
    const known = this.references.get(entity) ?? new Map<string, Reference>();
    const reference = known.get(id) ?? { id, title: null };
    this.references.set(entity, known.set(id, reference));
    this.latest = { entity, reference };
    return reference;
  }

  file(id: string): FileInfo {
    this.mentions++;
    const file = this.files.get(id) ?? { id, name: '', size: 0, type: '' };
    this.files.set(id, file);
    return file;
  }

  /** Takes what `writeValue` gives. */
  value(json: JsonValue, field: Field): JsonValue {
    if (json === null) return null;
    if (Array.isArray(json)) return json.map((item) => this.value(item, field));
    if (typeof json === 'string' && field.to) return this.reference(field.to, json);
    if (typeof json === 'string' && holdsFiles(field)) return this.file(json);
    if (!field.fields || typeof json !== 'object') return json;
    const line: LineView = { id: json.id };
    for (const cell of field.fields) {
      const held = own(json as LineView, cell.name);
      if (held !== undefined) line[cell.name] = this.value(held, cell);
    }
    return line;
  }

  /** `values` holds one for each part of the template, and `currencies` that of each amount. */
  text(
    template: Template,
    values: Value[],
    deliver: (text: string) => void,
    currencies?: Value[],
  ): void {
    const { app, viewerZone } = this.context;
    const { purpose } = app.model;
    const region = viewerZone
      ? { ...purpose, timezone: viewerZone, otherZone: purpose.timezone }
      : purpose;
    const pieces = template.map((part, index) => {
      if (typeof part === 'string') return [part];
      const type = withCurrency(itemType(part.root.type), currencies?.[index]);
      return asList(values[index]).map((item) =>
        type.kind === 'record' && item !== null
          ? this.reference(type.entity, identity(item) as string)
          : displayText(item, type, region),
      );
    });
    const shown = (piece: string | Reference) => (typeof piece === 'string' ? piece : piece.title);
    this.afterwards.push(() =>
      deliver(pieces.map((items) => items.map(shown).filter(Boolean).join(', ')).join('')),
    );
  }

  title(
    entity: Entity,
    { parts, number, currencies }: TitleValues,
    deliver: (title: string) => void,
  ): void {
    const finish = (text: string) =>
      deliver(shortened(text.trim()) || String(number ?? entity.label));
    if (isPlainText(entity.title)) finish(String(parts[0] ?? ''));
    else this.text(entity.title, parts, finish, currencies);
  }

  async finish(): Promise<void> {
    if (this.references.size > 0 && this.depth < DEEPEST_TITLE) await this.fillTitles();
    if (this.files.size > 0) await this.fillFiles();
    for (const step of this.afterwards) step();
  }

  private async fillTitles(): Promise<void> {
    const { context } = this;
    const inner = new Presenter(context, this.depth + 1);
    await readEach(context.reader, [...this.references.keys()], (name) =>
      this.readTitles(name, inner),
    );
    await inner.finish();
  }

  private async readTitles(name: string, inner: Presenter): Promise<void> {
    const { context } = this;
    const references = this.references.get(name) as Map<string, Reference>;
    const entity = getNamed(context.app.model.entities, name);
    const self = name === 'User' ? selfByName(context, entity) : undefined;
    const own = self && references.get(self.id);
    if (own) own.title = shortened(self.name.trim());
    const ids = [...references.keys()].filter((id) => id !== own?.id);
    if (ids.length === 0) return;
    const { plan, rows } = await readByIds(context, 'titles', name, ids, (query, row) => {
      const selection = new Selection(query.compiler);
      const id = selection.raw(`${row.alias}.id`);
      const title = selectTitle(query, selection, entity, row);
      return { id, title, columns: selection.sql };
    });
    for (const cells of rows) {
      const reference = references.get(plan.id(cells) as string) as Reference;
      inner.title(entity, plan.title(cells), (text) => {
        reference.title = text;
      });
    }
  }

  private async fillFiles(): Promise<void> {
    for (const file of await filesTable.described(this.context.reader, [...this.files.keys()])) {
      Object.assign(this.files.get(file.id) as FileInfo, file);
    }
  }
}
