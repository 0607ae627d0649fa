import type { WaitingCount } from '../../core/api/identity.ts';
import { formatNumber } from '../format/numbers.ts';
import { Notice } from '../ui/states.tsx';

/** How many records wait for someone who is about to lose the means to move them on. */
export function WaitingNotice({ text, waiting }: { text: string; waiting: WaitingCount[] }) {
  if (waiting.length === 0) return null;
  return (
    <Notice tone="warning">
      <p>{text}</p>
      <ul>
        {waiting.map(({ entity, entityLabel, count }) => (
          <li key={entity}>
            {entityLabel}: <strong>{formatNumber(count, { scale: 0 })}</strong>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
