import { Fragment } from 'react';
import type { Part, Reason } from '../../core/api/explanation.ts';

function Message({ text }: { text: string }) {
  return Array.from(text.matchAll(/`([^`]*)`|[^`]+|`/g), ({ 0: plain, 1: name, index }) => (
    <Fragment key={index}>{name === undefined ? plain : <code>{name}</code>}</Fragment>
  ));
}

/** Parts that lie deeper are folded away. */
const OPEN_LEVELS = 3;

function PartItem({ part, label, level = 0 }: { part: Part; label?: string; level?: number }) {
  const truth = part.value === 'true' || part.value === 'false' ? part.value : undefined;
  const line = (
    <span className="part">
      <code>
        {label && <span className="muted">{label}: </span>}
        {part.source}
      </code>
      <code className="part-value" data-color={truth && (truth === 'true' ? 'green' : 'red')}>
        {part.value}
      </code>
    </span>
  );
  if (part.parts.length === 0) return <li>{line}</li>;
  return (
    <li>
      <details open={level < OPEN_LEVELS}>
        <summary>{line}</summary>
        <ul>
          {part.parts.map((inner) => (
            <PartItem key={inner.source} part={inner} level={level + 1} />
          ))}
        </ul>
      </details>
    </li>
  );
}

export function Reasons({ reasons }: { reasons: Reason[] }) {
  return (
    <ol className="reasons" lang="en">
      {reasons.map(({ message, position, conditions }) => (
        <li key={JSON.stringify([message, position])}>
          <div className="reason">
            <p>
              <Message text={message} />
            </p>
            {position && <code className="muted">{`${position.file}:${position.line}`}</code>}
          </div>
          {conditions.length > 0 && (
            <ul className="parts">
              {conditions.map((condition) => (
                <PartItem key={condition.key} part={condition} label={condition.key} />
              ))}
            </ul>
          )}
        </li>
      ))}
    </ol>
  );
}
