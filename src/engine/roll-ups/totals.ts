import { compare } from '../../core/expression/compare.ts';
import type { RollUp } from '../../core/expression/roll-ups.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { asList, type Row, type Value, type Values } from '../../core/values/value.ts';

/** The result of one roll-up for one set of parameters. */
export interface Total {
  readonly parameters: Values;
  /** Undefined while it is not known. */
  value?: Value;
  /** A rollback took its value away, so it is worked out again before the next change to its group. */
  isWanted?: boolean;
}

const MOST_GROUPS = 20_000;
/** Each of a group's totals adds to the cost of changing one of its records. */
const MOST_IN_GROUP = 8;

/** The totals of one roll-up, kept so that those to which a record counts are found at once. */
export class Totals {
  private readonly groups = new Map<string, Map<string, Total>>();

  constructor(readonly rollUp: RollUp) {}

  /** Gives the total for these parameters, and whether this is the first time that it is asked for. */
  find(parameters: Values): { total: Total; isNew: boolean } {
    const [groupKey, key] = [this.groupOf(parameters), JSON.stringify(parameters)];
    const group = this.groups.get(groupKey) ?? new Map<string, Total>();
    const found = group.get(key);
    if (found) return { total: found, isNew: false };
    if (this.groups.size >= MOST_GROUPS) this.clear();
    if (group.size >= MOST_IN_GROUP) group.delete(group.keys().next().value as string);
    const total = { parameters };
    this.groups.set(groupKey, group.set(key, total));
    return { total, isNew: true };
  }

  /** Those to which this record may count. */
  around(row: Row | undefined): Total[] {
    if (!row) return [];
    return this.groupsOf(row).flatMap((key) => [...(this.groups.get(key)?.values() ?? [])]);
  }

  mayCount(row: Row, { parameters }: Total): boolean {
    return this.groupsOf(row).includes(this.groupOf(parameters));
  }

  clear(): void {
    this.groups.clear();
  }

  private groupOf(parameters: Values): string {
    return JSON.stringify(this.rollUp.groupedBy.map(({ parameter }) => parameters[parameter]));
  }

  /** A `refs` field puts a record in several groups. */
  private groupsOf(row: Row): string[] {
    let groups: Value[][] = [[]];
    for (const { field } of this.rollUp.groupedBy)
      groups = groups.flatMap((group) => asList(row[field.name]).map((it) => [...group, it]));
    return groups.map((group) => JSON.stringify(group));
  }
}

/**
 * A total after one record's share in it has changed. Null stands for no share. Gives undefined if
 * the least or greatest value has gone, since only the other records can tell the next one.
 */
export function withShare(
  { operation }: RollUp,
  total: Value,
  from: Value,
  to: Value,
): Value | undefined {
  if (operation === 'sum') {
    if (!(total instanceof Decimal)) return Number(total) - Number(from) + Number(to);
    return total.minus((from as Decimal) ?? Decimal.ZERO).plus((to as Decimal) ?? Decimal.ZERO);
  }
  if (total === null || compare(operation === 'min' ? '<=' : '>=', to, total)) return to;
  return compare('==', from, total) ? undefined : total;
}
