import type { RecordView } from '../../core/api/records.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { isInverse } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { Entity } from '../../core/model/entity.ts';
import { FALSE } from '../../store/sql/logic.ts';
import { member } from '../../store/sql/members.ts';
import type { Selection } from '../../store/sql/selection.ts';
import type { TableRow } from '../../store/sql/term.ts';
import type { Query } from '../query.ts';
import { type Presenter, selectTitle } from './presenter.ts';

export type ViewMaker = (cells: unknown[], presenter: Presenter) => RecordView;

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
    return { field, isReadable: selection.flag(guard), get: selection.value(term, limit) };
  });
  const transitions = entity.lifecycle?.transitions.map((transition) => transition.name) ?? [];
  const actions = ['update', 'delete', 'comment', ...transitions].map((name) => ({
    name,
    isAllowed: selection.flag(viewer.can(compiler, row, name)),
  }));
  const title = selectTitle(query, selection, entity, row);
  return (cells, presenter) => {
    const view = {} as RecordView;
    for (const { field, isReadable, get } of fields) {
      if (isReadable(cells))
        view[field.name] = presenter.value(writeValue(get(cells), field), field);
    }
    view._title = '';
    view._can = actions.filter(({ isAllowed }) => isAllowed(cells)).map(({ name }) => name);
    presenter.title(entity, title(cells), (text) => {
      view._title = text;
    });
    return view;
  };
}
