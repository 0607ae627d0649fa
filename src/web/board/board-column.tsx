import { findNamed } from '../../core/model/model.ts';
import { listRequest, usePages } from '../api/queries.ts';
import { allOf } from '../list/conditions.ts';
import { pageSize, useApplication } from '../model/application.ts';
import { Badge, StateBadge } from '../ui/badges.tsx';
import { Pending, ShowMore } from '../ui/states.tsx';
import { BoardCard } from './board-card.tsx';
import { type Board, type Column, movesTo } from './moves.ts';

export function BoardColumn({
  board,
  column,
  index,
}: {
  board: Board;
  column: Column;
  index: number;
}) {
  const { entity, by, held } = board;
  const { pages, items, first } = usePages(
    listRequest(entity.name, {
      ...board.query,
      where: allOf(
        board.query.where,
        `record.${by.name}${by.to && column.value ? '.id' : ''} == ${JSON.stringify(column.value)}`,
      ),
      // A card that was just moved lands at the top, where it can be seen.
      sort: findNamed(entity.fields, 'updatedAt')?.readable ? '-updatedAt' : undefined,
      limit: pageSize(useApplication(), 25),
      count: true,
    }),
  );
  const accepts = held && movesTo(column, board.movesOf(held.record)).length > 0;
  return (
    <section
      className="board-column"
      aria-label={column.label}
      data-accepts={accepts ?? undefined}
      data-over={held?.over === index}
      onDragOver={(event) => {
        if (!held) return;
        event.preventDefault();
        if (held.over !== index) board.hold({ ...held, over: index });
      }}
      onDrop={(event) => {
        event.preventDefault();
        if (held) board.drop(held.record, column);
      }}
    >
      <h2>
        {by.name === 'state' ? (
          <StateBadge entity={entity} state={column.value} />
        ) : (
          <Badge>{column.label}</Badge>
        )}{' '}
        <span className="count">{first?.count}</span>
      </h2>
      <div className="board-cards">
        {!first && <Pending query={pages} />}
        <ul>
          {items.map((record) => (
            <BoardCard key={record.id} board={board} record={record} column={index} />
          ))}
        </ul>
        <ShowMore pages={pages} />
      </div>
    </section>
  );
}
