import type { Diagnostic } from '../../core/diagnostic.ts';
import { Badge } from '../ui/badges.tsx';
import { WithCode } from './with-code.tsx';

function Excerpt({ excerpt, column, length, line }: Diagnostic) {
  const characters = [...excerpt];
  const part = (from: number, to?: number) => characters.slice(from, to).join('');
  return (
    <pre className="code">
      <span className="line-number">{line}</span>
      {part(0, column - 1)}
      <mark>{part(column - 1, column - 1 + length) || ' '}</mark>
      {part(column - 1 + length)}
    </pre>
  );
}

export function DiagnosticList({ diagnostics }: { diagnostics: Diagnostic[] }) {
  return (
    <ul className="stack">
      {diagnostics.map((diagnostic) => {
        const { file, line, column, code, message, help, severity } = diagnostic;
        const place = `${file}:${line}:${column}`;
        return (
          <li key={`${place} ${message}`} className="diagnostic">
            <p className="row">
              <Badge color={severity === 'error' ? 'red' : 'yellow'}>{code}</Badge>{' '}
              <code>{place}</code>
            </p>
            <strong>
              <WithCode text={message} />
            </strong>
            {diagnostic.excerpt && <Excerpt {...diagnostic} />}
            {help && (
              <p className="muted">
                <WithCode text={help} />
              </p>
            )}
          </li>
        );
      })}
    </ul>
  );
}
