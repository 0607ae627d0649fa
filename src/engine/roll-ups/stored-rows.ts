import type { Entity } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import type { Row } from '../../core/values/value.ts';
import { type Connection, onRollback } from '../../store/database.ts';
import { loadRow } from '../../store/rows.ts';
import type { RowChange } from '../context.ts';

const MOST_ROWS = 1000;

/** The records that a transaction has loaded, for as long as the database has them like that. */
export class StoredRows {
  /** Null for a record that does not exist. */
  private readonly rows = new Map<Entity, Map<string, Row | null>>();

  constructor(
    private readonly transaction: Connection,
    private readonly model: Model,
  ) {}

  /** Undefined if it has to be loaded. */
  atHand(entity: Entity, id: string): Row | null | undefined {
    return this.rows.get(entity)?.get(id);
  }

  async load(entity: Entity, id: string): Promise<Row | undefined> {
    const known = this.atHand(entity, id);
    if (known !== undefined) return known ?? undefined;
    const row = await loadRow(this.transaction, this.model, entity, id);
    const kept = this.rows.get(entity) ?? new Map();
    if (kept.size >= MOST_ROWS) kept.clear();
    this.rows.set(entity, kept.set(id, row ?? null));
    return row;
  }

  /** Call it once the change is stored. */
  forget({ entity, id, after }: RowChange): void {
    onRollback(this.transaction, this, () => this.rows.clear());
    if (after) this.rows.get(entity)?.delete(id);
    // Any row may list a deleted record in a `refs` field.
    else this.rows.clear();
  }
}
