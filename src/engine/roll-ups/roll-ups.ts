import { Budget } from '../../core/budget.ts';
import { parameterizedOf } from '../../core/expression/parameters.ts';
import type { Read } from '../../core/expression/reads.ts';
import { type RollUp, rollUpDepth, rollUpOf } from '../../core/expression/roll-ups.ts';
import type { Node } from '../../core/expression/tree.ts';
import { hasLinks } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import type { Decimal } from '../../core/values/decimal.ts';
import { asList, identity, type Row, type Value, type Values } from '../../core/values/value.ts';
import { type Connection, onRollback } from '../../store/database.ts';
import { type Context, inScope, type RollUps, type RowChange } from '../context.ts';
import { resolveByQuery } from '../resolve-by-query.ts';
import { readsPlainly, searchesLittle } from './plain-reads.ts';
import { querySearch } from './query-search.ts';
import { Stepwise } from './stepwise.ts';
import { StoredRows } from './stored-rows.ts';
import { type Total, Totals, withShare } from './totals.ts';

// A rule on a parent's sum is checked after each change to a child. Adding all the children up each
// time would make an import or an effect take quadratic time. So a transaction that asks for the same
// total twice keeps it, and from then on corrects it by the share of each record that changes.
//
// Nothing is stored. A transaction sees no changes but its own, so its totals stay right as long as
// every change to a record goes through `change`, and every rollback through `withSavepoint`.

/** For a transaction with fewer changes than this, keeping totals costs more than it saves. */
const FEWEST_CHANGES = 3;

/** A total, and the share that one record had in it before a change. */
interface Share {
  total: Total;
  id: string;
  before: Value | undefined;
}

/** Whether the records that make this read can be found from the record that is read. */
const leadsBack = ({ path }: Read) => path?.every((hop) => hop.fields[0]?.from && !hop.repeats);

/** The keys of the `refs` fields and cells to an entity. A deleted record is gone from them without a change to their holders. */
const linksTo = memoize(({ entities }: Model) =>
  memoize((target: Entity) => {
    const keysIn = (owner: string, fields: Field[]): string[] =>
      fields.flatMap((field) => {
        const key = `${owner}.${field.name}`;
        return hasLinks(field) && field.to === target.name ? key : keysIn(key, field.fields ?? []);
      });
    return new Set(entities.flatMap(({ name, fields }) => keysIn(name, fields)));
  }),
);

export class MaintainedRollUps implements RollUps {
  private readonly kept = new Map<RollUp, Totals>();
  readonly rows: StoredRows;
  private changes = 0;
  /** Counts the changes that have not been rolled back. */
  private version = 0;

  constructor(
    private readonly context: Context,
    private readonly transaction: Connection,
  ) {
    this.rows = new StoredRows(transaction, context.app.model);
  }

  helpsWith(context: Context, root: Node, variables: Values, asActor: boolean): boolean {
    const { reader, app, constants } = context;
    if (reader !== this.transaction || constants !== this.context.constants) return false;
    if (readsPlainly(context, root, variables, asActor)) return true;
    if (asActor) return false;
    const isMaintained =
      this.changes >= FEWEST_CHANGES && rollUpDepth(app.model.entities)(root) > 0;
    return isMaintained || searchesLittle(app.model)(root);
  }

  /** Undefined if it meets a limit in memory. */
  private async value(root: Node, variables: Values, budget: Budget): Promise<Value | undefined> {
    const stepwise = new Stepwise(this.context, budget, this);
    const value = await stepwise.value(root, variables);
    if (value !== undefined || stepwise.isOverLimit) return value;
    return resolveByQuery({ ...this.context, budget }, root, variables);
  }

  async change(change: RowChange, store: () => Promise<void>): Promise<void> {
    // A share may read other roll-ups. Those are noted after it, as reading them may start new totals,
    // and corrected before it.
    const noted = new Map<Totals, Share[] | undefined>();
    const keys = this.kept.size > 0 ? change.keys() : new Set<string>();
    for (let next = this.deepestBut(noted); next; next = this.deepestBut(noted))
      noted.set(next, await this.sharesBefore(next, change, keys));

    await store();
    const { version } = this;
    onRollback(this.transaction, this, () => {
      this.version = version;
    });
    this.version++;
    this.changes++;
    this.rows.forget(change);
    for (const [totals, shares] of [...noted].reverse()) {
      if (!shares) totals.clear();
      for (const share of shares ?? []) await this.correct(totals, share, change);
    }
  }

  private deepestBut(done: Map<Totals, unknown>): Totals | undefined {
    let deepest: Totals | undefined;
    for (const totals of this.kept.values())
      if (!done.has(totals) && totals.rollUp.depth > (deepest?.rollUp.depth ?? 0)) deepest = totals;
    return deepest;
  }

  async search(last: Node, variables: Values, budget: Budget): Promise<Value> {
    const rollUp = rollUpOf(this.context.app.model.entities)(last);
    const value =
      rollUp && this.changes >= FEWEST_CHANGES
        ? await this.maintained(rollUp, variables, budget)
        : undefined;
    if (!rollUp || value === undefined) return this.query(last, variables, budget);
    if (rollUp.ifNone === undefined) return value;
    return ((value as Decimal).units === 0n) === rollUp.ifNone;
  }

  private async query(last: Node, variables: Values, budget: Budget): Promise<Value> {
    const search = parameterizedOf(this.context.app.model.entities)(last);
    const values = search && (await this.valuesOf(search.parameters, variables, budget));
    return values
      ? querySearch(this.context, search, values)
      : resolveByQuery({ ...this.context, budget }, last, variables);
  }

  private async valuesOf(parameters: Map<string, Node>, variables: Values, budget: Budget) {
    const values: Values = {};
    for (const [name, node] of parameters) {
      const value = await this.value(node, variables, budget);
      if (value === undefined) return undefined;
      values[name] = identity(value);
    }
    return values;
  }

  /** Undefined if it has to be asked of the database. */
  private async maintained(
    rollUp: RollUp,
    variables: Values,
    budget: Budget,
  ): Promise<Value | undefined> {
    const parameters = await this.valuesOf(rollUp.parameters, variables, budget);
    if (!parameters) return undefined;
    const totals = this.kept.get(rollUp) ?? new Totals(rollUp);
    this.kept.set(rollUp, totals);
    const { total, isNew } = totals.find(parameters);
    if (isNew) return undefined;
    const value = total.value === undefined ? await this.workOut(rollUp, total) : total.value;
    const except = rollUp.except ? await this.value(rollUp.except, variables, budget) : null;
    if (except === null || except === undefined) return except === null ? value : undefined;
    const share = await this.shareOf(
      totals,
      total,
      await this.rows.load(rollUp.entity, `${identity(except)}`),
    );
    return share === undefined ? undefined : withShare(rollUp, value, share, null);
  }

  private async workOut(rollUp: RollUp, total: Total): Promise<Value> {
    const value = await querySearch(
      this.context,
      { root: rollUp.total, parameters: rollUp.parameters },
      total.parameters,
    );
    const { version } = this;
    Object.assign(total, { value, isWanted: false });
    // If changes that came before it are rolled back, `this.version` has been put back by now.
    const restore = () => {
      const isOutdated = this.version < version;
      Object.assign(total, { value: isOutdated ? undefined : value, isWanted: isOutdated });
      // The value outlasts this savepoint, but one further out may yet undo what it counts.
      if (!isOutdated) onRollback(this.transaction, total, restore);
    };
    onRollback(this.transaction, total, restore);
    return value;
  }

  /** Null if the record has none, and undefined if it cannot be told. */
  private async shareOf(totals: Totals, total: Total, row: Row | undefined) {
    if (!row || !totals.mayCount(row, total)) return null;
    const record = inScope(this.context, totals.rollUp.entity, row);
    return this.value(totals.rollUp.share, { ...total.parameters, record }, new Budget());
  }

  /** The shares that a change may alter. Undefined if it may alter anybody's. */
  private async sharesBefore(totals: Totals, change: RowChange, keys: Set<string>) {
    const { rollUp } = totals;
    const links = linksTo(this.context.app.model)(change.entity);
    if (!change.after && rollUp.reads.some(({ key }) => links.has(key))) return undefined;
    const reads = rollUp.reads.filter(({ key }) => keys.has(key));
    if (!reads.every(leadsBack)) return undefined;
    const shares: Share[] = [];
    for (const id of await this.readersOf(change, reads)) {
      const isChanged = id === change.id && rollUp.entity === change.entity;
      const row = isChanged ? change.before : await this.rows.load(rollUp.entity, id);
      const joined = isChanged ? totals.around(change.after) : [];
      for (const total of new Set([...totals.around(row), ...joined])) {
        if (total.isWanted) await this.workOut(rollUp, total);
        if (total.value !== undefined)
          shares.push({ total, id, before: await this.shareOf(totals, total, row) });
      }
    }
    return shares;
  }

  /** The ids of the records whose shares make these reads of the changed record. */
  private async readersOf({ before, after }: RowChange, reads: Read[]): Promise<Set<string>> {
    const readers = new Set<string>();
    for (const { path } of reads) {
      let rows = [before, after];
      for (const { entity, fields } of (path ?? []).toReversed()) {
        const ids = new Set(rows.flatMap((row) => asList(row?.[fields[0]?.from ?? ''])));
        rows = [];
        for (const id of ids) rows.push(await this.rows.load(entity, id as string));
      }
      for (const row of rows) if (row) readers.add(row.id);
    }
    return readers;
  }

  private async correct(totals: Totals, { total, id, before }: Share, change: RowChange) {
    const { rollUp } = totals;
    const { value } = total;
    if (value === undefined) return;
    const isChanged = id === change.id && rollUp.entity === change.entity;
    const row = isChanged ? change.after : await this.rows.load(rollUp.entity, id);
    const after = await this.shareOf(totals, total, row);
    onRollback(this.transaction, total, () => Object.assign(total, { value }));
    const isKnown = before !== undefined && after !== undefined;
    total.value = isKnown ? withShare(rollUp, value, before, after) : undefined;
  }
}
