import type { Fault } from '../../core/errors.ts';
import { refusal } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { asList } from '../../core/values/value.ts';
import { refusalForCaller } from '../../engine/error-overrides.ts';
import { adoptStep } from '../../engine/write/adoption.ts';
import type { Draft } from '../../engine/write/draft.ts';
import { requireGrant, writableAmong } from '../../engine/write/permit.ts';
import { findAsActor, perform } from '../../engine/write/write.ts';
import { isBusinessError, type WriteContext } from '../../engine/write/write-context.ts';
import { type Assembled, Assembler, onlyOf, type RowFault } from './assemble.ts';
import type { Destination } from './destination.ts';
import { type Gathered, textIn } from './gather.ts';
import type { Source } from './source.ts';
import type { Spool } from './spool.ts';

export interface Written {
  /** Absent if the record was not written. */
  id?: string;
  refused: RowFault[];
  broken: RowFault[];
  /** It is to be written again, for its references to records that come later. */
  isIncomplete?: boolean;
}

/** The write path turned a record down, and may have stored a part of it. */
export class RecordRefused extends Error {
  constructor(readonly faults: RowFault[]) {
    super('A record was refused');
  }
}

/** A fault in `lines[2].amount` belongs to the row that gave the third line. */
function placed(faults: Fault[], { rows }: Gathered, { origins }: Assembled): RowFault[] {
  return faults.map((fault) => {
    const [, lines = '', index] = /^(\w+)\[(\d+)\]/.exec(fault.field ?? '') ?? [];
    const row = origins.get(lines)?.[Number(index)];
    return row
      ? { row, fault: { ...fault, field: fault.field?.replace(/\[\d+\]/, '') ?? null } }
      : { row: rows[0], fault };
  });
}

/** Takes one record's rows through the write path. */
export class RecordWriter {
  private readonly assembler: Assembler;

  constructor(
    private readonly writing: WriteContext,
    private readonly destination: Destination,
    private readonly sources: [Source, ...Source[]],
    private readonly spool: Spool | undefined,
  ) {
    this.assembler = new Assembler(writing, destination, sources, spool);
  }

  /** Forgets these records, once their writes have been rolled back. */
  forget(records: Gathered[]): void {
    this.assembler.directoryOf(this.destination.entity).forget();
    for (const { index } of records) this.spool?.forgetId(index);
  }

  async write(record: Gathered): Promise<Written> {
    const made = await this.assembler.assemble(record);
    if (made.faults.length > 0 || made.isStranded) return { refused: made.faults, broken: [] };
    const { entity, lines, adopt } = this.destination;
    const { values, postponed } = made;
    const isIncomplete = postponed.length > 0;
    return this.judged(record, made, async () => {
      if (lines) return { id: await this.addLines(record, values), refused: [], broken: [] };
      if (!adopt) {
        const inspect = (draft: Draft) => this.requireImport(draft, values);
        const id = await perform(this.writing, { action: 'create', entity, values }, { inspect });
        return { id, refused: [], broken: [], isIncomplete };
      }
      const { row, broken } = await adoptStep(this.writing, entity, values);
      return { id: row.id, refused: [], broken: placed(broken, record, made), isIncomplete };
    });
  }

  /** Closes a circle of references, once all of its records exist. */
  async complete(record: Gathered, id: string): Promise<Written> {
    const made = await this.assembler.assemble(record);
    if (made.faults.length > 0 || made.isStranded) return { refused: made.faults, broken: [] };
    const { name } = this.destination.entity;
    const circular = this.sources
      .flatMap(({ used }) => used)
      .filter(({ target }) => target.field.to === name);
    const names = circular.map(({ target }) => (target.within ?? target.field).name);
    const values = Object.fromEntries(
      Object.entries(made.values).filter(([key]) => names.includes(key)),
    );
    return this.judged(record, made, async () => ({
      id: await this.update(id, values),
      refused: [],
      broken: [],
    }));
  }

  private async judged(
    record: Gathered,
    made: Assembled,
    work: () => Promise<Written>,
  ): Promise<Written> {
    try {
      return await work();
    } catch (error) {
      if (!isBusinessError(error)) throw error;
      // PostgreSQL answers nothing in a transaction that failed, so the wording is read outside it.
      const { errors } = await refusalForCaller(
        { ...this.writing, reader: this.writing.app.database },
        error,
      );
      throw new RecordRefused(placed(errors, record, made));
    } finally {
      this.writing.rows.clear();
      this.writing.awaitingAutomatic.clear();
    }
  }

  private async requireImport(
    { entity, row }: Draft,
    values: Record<string, unknown>,
  ): Promise<void> {
    const action = this.destination.adopt ? 'adopt' : 'import';
    await requireGrant(this.writing, entity, row, action, writableAmong(entity, values));
  }

  private update(id: string, values: Record<string, unknown>): Promise<string> {
    const { entity, adopt } = this.destination;
    const setsOff =
      entity.lifecycle?.transitions.some(({ auto }) => auto) ||
      this.writing.app.model.calls.some(({ triggers }) =>
        triggers.some((it) => it.entity === entity.name && it.event === 'update'),
      );
    if (adopt && setsOff) {
      throw refusal('INVALID', (m) => m.imports.adoptionSetsOff);
    }
    const inspect = (draft: Draft) => this.requireImport(draft, values);
    const writing = adopt ? { ...this.writing, skipsOnUpdateOf: id } : this.writing;
    return perform(writing, { action: 'update', entity, id, values }, { inspect });
  }

  /** Lines go only to a record that has none, so that nothing is replaced or doubled. */
  private async addLines(
    { rows: [first] }: Gathered,
    values: Record<string, unknown>,
  ): Promise<string> {
    const { entity, lines } = this.destination;
    const column = this.sources[0].columns.find(({ use }) => use === 'key');
    const [text, directory] = [textIn(first, column), this.assembler.directoryOf(entity)];
    const id = onlyOf(await directory.byKey(text, column?.target?.field), text, directory);
    if (typeof id !== 'string') {
      const message: Message = (m) => `${id.complaint(m)}.`;
      throw refusal(id.code, message, column?.target?.name);
    }
    const name = lines?.name ?? '';
    const before = await findAsActor(this.writing, entity, id);
    await this.update(id, values);
    if (asList(before[name]).length === 0) return id;
    throw refusal('INVALID', (m) => m.imports.hasLines(entity.label, lines?.label ?? ''), name);
  }
}
