import type { Currencies, HistoryItem } from '../../core/api/records.ts';
import { type Amount, sharedAmountsIn } from '../../core/model/amounts.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { identity, own, type Value, type Values } from '../../core/values/value.ts';
import type { Compiler } from '../../store/sql/compiler.ts';
import { mask } from '../../store/sql/members.ts';
import type { Getter, Selection } from '../../store/sql/selection.ts';
import type { TableRow } from '../../store/sql/term.ts';
import type { Context } from '../context.ts';
import { resolve } from '../resolve.ts';
import { historyAfter } from './history-batches.ts';

// The currencies of amounts that take theirs from a field. They are read like any other field: who
// may not read the currency gets the bare number.

const ENTRIES_AT_ONCE = 500;

function known(entries: (readonly [string, Value])[]): Currencies {
  return Object.fromEntries(entries.filter(([, code]) => code !== null)) as Currencies;
}

/** Selects the currencies of the amounts that the viewer reads. Undefined if there are none. */
export function selectCurrencies(
  compiler: Compiler,
  selection: Selection,
  row: TableRow,
  amounts: Amount[],
): Getter<Currencies> | undefined {
  if (amounts.length === 0) return undefined;
  const getters = amounts.map(({ name, field, within, currency }) => {
    const guard = compiler.canReadField(row, (within ?? field).name);
    const term = mask(compiler, compiler.term(currency.root, { record: row }), guard);
    return { name, get: selection.value(term) };
  });
  return (cells) => known(getters.map(({ name, get }) => [name, get(cells)]));
}

/** The same for values in memory. The caller leaves out paths that start at a hidden field. */
export async function currenciesOf(
  context: Context,
  amounts: Amount[],
  variables: Values,
): Promise<Currencies> {
  const codes = new Map<string, Value>();
  for (const { currency } of amounts) {
    if (!codes.has(currency.source))
      codes.set(currency.source, await resolve(context, currency, variables, true));
  }
  return known(amounts.map(({ name, currency }) => [name, codes.get(currency.source) ?? null]));
}

/**
 * Adds to history items the currencies that their amounts had before and after. It starts from the
 * record as it is, and undoes the later changes of the fields at which the paths start.
 */
export async function addPastCurrencies(
  context: Context,
  entity: Entity,
  id: string,
  readable: Field[],
  items: HistoryItem[],
): Promise<void> {
  const isReadable = (name: string) => readable.some((field) => field.name === name);
  const amounts = sharedAmountsIn(entity.fields).filter(({ path }) => isReadable(path[0]));
  const [first] = items;
  if (!first || amounts.length === 0) return;
  const record: Values = { id };
  for (const { currency, path } of amounts) {
    let { root } = currency;
    while (root.kind === 'member' && root.target.kind === 'member') root = root.target;
    if (!Object.hasOwn(record, path[0]))
      record[path[0]] = identity(await resolve(context, { ...currency, root }, { record: id }));
  }
  const undoings: { version: number; values: Values }[] = [];
  for await (const rows of historyAfter(context.reader, id, first.version - 1, ENTRIES_AT_ONCE)) {
    for (const { version, changes } of rows) {
      const stored: Record<string, { from: Value }> = JSON.parse(changes);
      const changed = Object.keys(record).filter((name) => own(stored, name));
      const values = Object.fromEntries(changed.map((name) => [name, stored[name]?.from ?? null]));
      if (changed.length > 0) undoings.push({ version, values });
    }
  }
  const undoFrom = (version: number) => {
    while ((undoings.at(-1)?.version ?? 0) >= version)
      Object.assign(record, undoings.pop()?.values);
  };
  for (const item of items.toReversed()) {
    const shown = amounts.filter(({ field, within }) => own(item.changes, (within ?? field).name));
    if (shown.length === 0) continue;
    undoFrom(item.version + 1);
    const to = await currenciesOf(context, shown, { record });
    undoFrom(item.version);
    item.currencies = { from: await currenciesOf(context, shown, { record }), to };
  }
}
