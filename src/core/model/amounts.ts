import type { Expression } from '../expression/tree.ts';
import { memoize } from '../memo.ts';
import type { Field } from './entity.ts';

/** A money field, or a cell of lines, that takes its currency from another field. */
export interface Amount {
  /** `total`, or `lines.price` for a cell. */
  name: string;
  field: Field;
  /** The lines field that it is a cell of. */
  within?: Field;
  currency: Expression;
  /** The variable at which the path to its currency starts: `record`, `line` or `input`. */
  root: string;
  /** The fields along that path. The last one is the currency. */
  path: [string, ...string[]];
}

export const amountsIn = memoize((fields: readonly Field[]): Amount[] =>
  fields.flatMap((top) =>
    (top.fields ?? [top]).flatMap((field) => {
      const currency = field.currencyValue;
      if (!currency) return [];
      const [root, ...path] = currency.source.split('.') as [string, string, ...string[]];
      const within = field === top ? undefined : top;
      const name = within ? `${within.name}.${field.name}` : field.name;
      return { name, field, within, currency, root, path };
    }),
  ),
);

/** Those with one currency for the whole record or input, and not one for each row. */
export const sharedAmountsIn = memoize((fields: readonly Field[]) =>
  amountsIn(fields).filter(({ root }) => root !== 'line'),
);
