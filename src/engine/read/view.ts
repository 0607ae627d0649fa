import type { JsonValue, RecordView } from '../../core/api/records.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { isInverse, isSingle, traitsOf } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import { sharedAmountsIn } from '../../core/model/amounts.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { blankWith, identity, type Value } from '../../core/values/value.ts';
import { FALSE, TRUE } from '../../store/sql/logic.ts';
import { member } from '../../store/sql/members.ts';
import type { Selection } from '../../store/sql/selection.ts';
import type { TableRow } from '../../store/sql/term.ts';
import type { Query } from '../query.ts';
import { selectCurrencies } from './currencies.ts';
import { type Presenter, selectTitle } from './presenter.ts';

export type ViewMaker = (cells: unknown[], presenter: Presenter) => RecordView;

/** How a field's value is shown. A page has thousands, so this is settled once. None if it is shown as it is stored. */
function presentationOf(
  field: Field,
): ((value: Value, presenter: Presenter) => JsonValue) | undefined {
  const { to } = field;
  if (!isSingle(field))
    return (value, presenter) => presenter.value(writeValue(value, field), field);
  if (to) return (value, presenter) => presenter.reference(to, identity(value) as string);
  const { write } = traitsOf(field);
  return write && ((value) => write(value, field));
}

/** Selects a record as its reader sees it: the readable fields, the title and what they may try. */
export function selectView(
  query: Query,
  selection: Selection,
  entity: Entity,
  row: TableRow,
  only?: string[],
): ViewMaker {
  const { compiler, viewer } = query;
  const fields = entity.fields.flatMap((field) => {
    if (only && !only.includes(field.name)) return [];
    const guard = compiler.canReadField(row, field.name);
    if (guard === FALSE) return [];
    const term = member(compiler, row, field.name, typeOfField(field, entity.name));
    const limit = isInverse(field) ? compiler.model.limits.MAX_PAGE_SIZE : undefined;
    const isReadable = selection.flag(guard);
    const { name } = field;
    return {
      field,
      name,
      guard,
      isReadable,
      get: selection.value(term, limit),
      show: presentationOf(field),
    };
  });
  const transitions = entity.lifecycle?.transitions.map((transition) => transition.name) ?? [];
  const isReadable = compiler.canRead(row);
  const actions = ['update', 'delete', 'comment', ...transitions].flatMap((name) => {
    const allowed = viewer.can(compiler, row, name);
    // Only readable records are selected, so an action with the same condition needs no cell.
    const isAllowed = selection.flag(allowed === isReadable ? TRUE : allowed);
    return allowed === FALSE ? [] : { name, isAllowed };
  });
  const title = selectTitle(query, selection, entity, row);
  const amounts = sharedAmountsIn(entity.fields).filter((amount) =>
    fields.some(({ field }) => field === (amount.within ?? amount.field)),
  );
  const currencies = selectCurrencies(compiler, selection, row, amounts);
  const names = [...fields.map(({ field }) => field.name), '_title', '_can'];
  const blank = blankWith(fields.every(({ guard }) => guard === TRUE) ? names : []) as RecordView;
  return (cells, presenter) => {
    const view: RecordView = { ...blank };
    for (const { name, isReadable, get, show } of fields) {
      if (!isReadable(cells)) continue;
      const value = get(cells);
      view[name] = show && value !== null ? show(value, presenter) : (value as JsonValue);
    }
    const can: string[] = [];
    for (const { name, isAllowed } of actions) if (isAllowed(cells)) can.push(name);
    view._title = '';
    view._can = can;
    if (currencies) view._currencies = currencies(cells);
    presenter.title(entity, title(cells), (text) => {
      view._title = text;
    });
    return view;
  };
}
