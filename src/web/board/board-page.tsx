import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { refreshData } from '../api/cache.ts';
import { listRequest, useRead } from '../api/queries.ts';
import { withQuery } from '../api/request.ts';
import { useChangeRecord } from '../api/writes.ts';
import { DeleteDialog } from '../form/delete-dialog.tsx';
import { useTransitions } from '../form/use-transitions.tsx';
import { FilterBar } from '../list/filter-bar.tsx';
import { NewLink } from '../list/new-link.tsx';
import { SaveView } from '../list/saved-views.tsx';
import { useListQuery } from '../list/use-list-query.ts';
import { t } from '../messages/catalogue.ts';
import { fieldsNamed, pageSize, useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Notice, Pending } from '../ui/states.tsx';
import { toast, toastFailure, toastWriteFailure } from '../ui/toasts.tsx';
import { BoardColumn } from './board-column.tsx';
import { type Board, type Column, columnsOf, isIn, type Move, movesOf, movesTo } from './moves.ts';

interface BoardPageProps {
  entity: EntityView;
  screen: Screen & { kind: 'board' };
}

export default function BoardPage({
  entity,
  screen,
  missing,
}: BoardPageProps & { missing: ReactNode }) {
  const by = findNamed(entity.fields, screen.by);
  if (!by) return missing;
  const Columns = by.to ? ByReference : BoardOf;
  return <Columns entity={entity} screen={screen} by={by} options={by.options ?? []} />;
}

type BoardOfProps = BoardPageProps & { by: FieldView; options: Column[]; isCut?: boolean };

const MOST_COLUMNS = 50;

/** The columns are the records that the field may refer to. */
function ByReference(props: BoardOfProps) {
  const app = useApplication();
  const list = listRequest(props.by.to ?? '', {
    sort: props.screen.order,
    limit: pageSize(app, MOST_COLUMNS),
  });
  const targets = useRead({
    ...list,
    path: withQuery(list.path, {
      within: app.opened?.organisation ?? app.organisations?.current?.id,
    }),
  });
  if (!targets.data) {
    return (
      <Page title={props.screen.title}>
        <Pending query={targets} />
      </Page>
    );
  }
  const options = targets.data.items.map(({ id, _title }) => ({ value: id, label: _title }));
  return <BoardOf {...props} options={options} isCut={targets.data.next !== null} />;
}

function BoardOf({ entity, screen, by, options, isCut }: BoardOfProps) {
  const listQuery = useListQuery(entity, screen);
  const [held, setHeld] = useState<Board['held']>(null);
  const [choice, setChoice] = useState<{ record: RecordView; moves: Move[] } | null>(null);
  const [deleting, setDeleting] = useState<RecordView | null>(null);
  const followed = useRef<Board['followed']['current']>(null);
  const transitions = useTransitions(entity);
  const changeRecord = useChangeRecord(entity.name);
  const edit = useMutation({
    mutationFn: ({ record, column }: { record: RecordView; column: Column }) =>
      changeRecord(record, { action: 'update', values: { [by.name]: column.value } }),
    onSuccess: (_, { record, column }) => toast(t.record.moved(record._title, column.label)),
    onError: (error, move): void => toastWriteFailure(error, () => edit.mutate(move)),
    onSettled: () => refreshData(),
  });
  const columns = columnsOf(by, options, t.board.none);

  useEffect(() => {
    document
      .querySelector('.board-column[data-over=true]')
      ?.scrollIntoView({ inline: 'nearest', block: 'nearest' });
  });

  function run(record: RecordView, { transition, columns: [column] }: Move) {
    setChoice(null);
    followed.current = { id: record.id, version: record.version };
    if (transition) transitions.start(record, transition);
    else if (column) edit.mutate({ record, column });
  }

  const board: Board = {
    entity,
    by,
    columns,
    shown: fieldsNamed(entity, screen.show),
    query: listQuery.params,
    held,
    hold: setHeld,
    followed,
    movesOf: (record) => movesOf(entity, by, columns, record),
    run,
    askToDelete: setDeleting,
    drop(record, column) {
      setHeld(null);
      if (isIn(column, by, record)) return;
      const moves = movesTo(column, board.movesOf(record));
      if (moves.length > 1) setChoice({ record, moves });
      else if (moves[0]) run(record, moves[0]);
      else toastFailure(t.board.cannot(record._title, column.label));
    },
  };

  return (
    <Page title={screen.title} width="full" actions={<NewLink entity={entity} />}>
      <FilterBar listQuery={listQuery}>
        <SaveView />
      </FilterBar>
      <p id="board-help" className="visually-hidden">
        {t.board.keyboardHelp}
      </p>
      <p className="visually-hidden" aria-live="assertive">
        {held?.byKeyboard && t.board.over(held.record._title, columns[held.over]?.label ?? '')}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard */}
      <section className="board" aria-label={screen.title} tabIndex={0}>
        {columns.map((column, index) => (
          <BoardColumn key={column.value} board={board} column={column} index={index} />
        ))}
      </section>
      {isCut && <Notice tone="warning">{t.board.tooMany(options.length)}</Notice>}
      {transitions.dialog}
      {deleting && (
        <DeleteDialog
          record={deleting}
          changeRecord={changeRecord}
          onDeleted={() => setDeleting(null)}
          onClose={() => setDeleting(null)}
        />
      )}
      {choice && (
        <Dialog
          title={t.board.which}
          subtitle={choice.record._title}
          onClose={() => setChoice(null)}
        >
          <div className="stack">
            {choice.moves.map((move) => (
              <Button key={move.label} onClick={() => run(choice.record, move)}>
                {move.label}
              </Button>
            ))}
          </div>
        </Dialog>
      )}
    </Page>
  );
}
