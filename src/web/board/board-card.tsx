import { ArrowRightLeft } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import type { RecordView } from '../../core/api/records.ts';
import { Value } from '../fields/value.tsx';
import { widgetOf } from '../fields/widgets.ts';
import { formatList, isEmpty } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/paths.ts';
import { Menu } from '../ui/popover.tsx';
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
  const movable = moves.length > 0;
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
        href={recordPath(useApplication(), entity.name, record.id)}
        draggable={false}
        aria-describedby={movable ? 'board-help' : undefined}
        onKeyDown={onKeyDown}
        onBlur={() => held?.byKeyboard && board.hold(null)}
      >
        {record._title}
      </Link>
      <dl>
        {board.shown
          .filter((field) => !isEmpty(record[field.name]) && field.name !== 'number')
          .map((field) => (
            <div key={field.name} title={field.label}>
              <dt className={widgetOf(field).isSelfExplaining ? 'visually-hidden' : ''}>
                {field.label}
              </dt>
              <dd data-type={field.type}>
                <Value
                  entity={entity}
                  field={field}
                  value={record[field.name]}
                  currencies={record._currencies}
                  brief
                />
              </dd>
            </div>
          ))}
      </dl>
      {movable && (
        <Menu
          button={{
            look: 'quiet',
            icon: ArrowRightLeft,
            label: t.board.move(record._title),
            className: 'no-print',
          }}
          actions={moves.map((move) => ({
            label: move.label,
            hint:
              move.transition &&
              formatList(
                move.columns.map(({ label }) => label),
                'disjunction',
              ),
            run: () => board.run(record, move),
          }))}
        />
      )}
    </li>
  );
}
