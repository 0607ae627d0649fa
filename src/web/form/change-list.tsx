import { Change } from '../fields/change.tsx';
import type { FieldChange } from './changes.ts';

export function ChangeList({ changes }: { changes: FieldChange[] }) {
  return (
    <ul className="changes">
      {changes.map((change) => (
        <li key={change.field.name}>
          <Change {...change} namesRemovals />
        </li>
      ))}
    </ul>
  );
}
