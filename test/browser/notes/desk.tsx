import { Actions, Table, useList, usePerson, useTotals, useWrites } from 'ninefold/react';
import { HEADING } from './heading.ts';

export default function Desk() {
  const [first] = useList('Note').items;
  const { groups } = useTotals('Note');
  const writes = useWrites('Note');
  return (
    <div className="stack">
      <h2>{HEADING}</h2>
      <p>{`${usePerson()?.name} has ${groups[0]?.values[0]}`}</p>
      <button
        type="button"
        className="button"
        onClick={() => writes.create({ text: 'One', stars: 2 })}
      >
        Add one
      </button>
      {first && <Actions entity="Note" record={first} />}
      <Table entity="Note" columns={['text', 'stars']} />
    </div>
  );
}
