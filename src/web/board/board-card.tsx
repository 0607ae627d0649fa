import { ArrowRight, Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { RecordView } from '../../core/api/records.ts';
import { formatList } from '../format/values.ts';
import { CardFacts } from '../list/card-facts.tsx';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { editPath } from '../navigation/paths.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Menu, type MenuAction } from '../ui/popover.tsx';
import type { Board } from './moves.ts';

interface BoardCardProps {
  board: Board;
  record: RecordView;
  column: number;
}

export function BoardCard({ board, record, column }: BoardCardProps) {
  const { entity, followed } = board;
  const link = useRef<HTMLAnchorElement>(null);
  const moves = board.movesOf(record);
  const movable = moves.some(({ columns, onwards = [] }) => columns.length + onwards.length > 0);
  const actions: MenuAction[] = moves.map((move) => ({
    label: move.label,
    icon: move.transition ? undefined : ArrowRight,
    hint:
      move.transition &&
      formatList(
        move.columns.map(({ label }) => label),
        'disjunction',
      ),
    run: () => board.run(record, move),
  }));
  if (record._can.includes('update'))
    actions.push({
      label: t.common.edit,
      icon: Pencil,
      run: () => navigate(editPath(entity.name, record.id)),
    });
  if (record._can.includes('delete'))
    actions.push({
      label: t.common.delete,
      icon: Trash2,
      danger: true,
      run: () => board.askToDelete(record),
    });
  const held = board.held?.record.id === record.id ? board.held : null;

  useEffect(() => {
    if (followed.current?.id !== record.id || followed.current.version === record.version) return;
    followed.current = null;
    // Whoever has gone on to something else, or cancelled the move, keeps their place.
    const focused = document.activeElement;
    const onCard = focused?.closest<HTMLElement>('.card')?.dataset.record === record.id;
    if (onCard || focused === document.body) link.current?.focus();
  }, [followed, record.id, record.version]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const target = held && board.columns[held.over];
    if (!held && event.key === ' ' && movable)
      board.hold({ record, over: column, byKeyboard: true });
    else if (!held) return;
    else if (step && board.columns[held.over + step])
      board.hold({ ...held, over: held.over + step });
    else if (target && (event.key === ' ' || event.key === 'Enter')) board.drop(record, target);
    else if (event.key === 'Escape') board.hold(null);
    else return;
    event.preventDefault();
  }

  return (
    <li
      data-record={record.id}
      className="card"
      data-held={held !== null}
      draggable={movable}
      onDragStart={({ dataTransfer }) => {
        dataTransfer.effectAllowed = 'move';
        dataTransfer.setData('text/plain', record._title);
        board.hold({ record, over: column, byKeyboard: false });
      }}
      onDragEnd={() => board.hold(null)}
    >
      {typeof record.number === 'string' && record.number !== record._title && (
        <span className="record-number">{record.number}</span>
      )}
      <Link
        ref={link}
        href={recordPath(useApplication(), entity.name, record)}
        draggable={false}
        aria-describedby={movable ? 'board-help' : undefined}
        onKeyDown={onKeyDown}
        onBlur={() => held?.byKeyboard && board.hold(null)}
      >
        {record._title}
      </Link>
      <CardFacts
        entity={entity}
        record={record}
        fields={board.shown.filter(({ name }) => name !== 'number')}
      />
      {actions.length > 0 && (
        <Menu
          button={{
            look: 'quiet',
            icon: Ellipsis,
            label: t.board.actions(record._title),
            className: 'no-print',
          }}
          actions={actions}
        />
      )}
    </li>
  );
}
