import { useMutation } from '@tanstack/react-query';
import type { RefusedMigration } from '../../core/api/dev.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { Badge } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import { toastFailure } from '../ui/toasts.tsx';
import { DataAction, StartOver } from './data-actions.tsx';
import { WithCode } from './with-code.tsx';

/** The gravest first. */
const EFFECTS = [
  ['blocked', 'red'],
  ['loss', 'red'],
  ['notice', 'yellow'],
  ['safe', 'green'],
] as const;

/** What a specification would do to the data, and the ways on from there. */
export function MigrationPlan({ refused }: { refused: RefusedMigration }) {
  const { revision, changes, fault, isRestored } = refused;
  const retry = useMutation({
    mutationFn: () => send(request('POST /api/dev/migrate', { body: {} })),
    onError: toastFailure,
  });
  const isBlocked = fault !== undefined || changes.some(({ effect }) => effect === 'blocked');
  return (
    <div className="stack">
      {isRestored && <Notice tone="info">{t.dev.olderBackup}</Notice>}
      {fault && <Notice tone="error">{fault}</Notice>}
      <ul className="stack">
        {EFFECTS.flatMap(([effect, color]) =>
          changes
            .filter((change) => change.effect === effect)
            .map(({ subject, message, help }) => (
              <li key={`${subject} ${message}`} className="diagnostic">
                <p className="row">
                  <Badge color={color}>{t.dev.effects[effect]}</Badge> <code>{subject}</code>
                </p>
                <strong>
                  <WithCode text={message} />
                </strong>
                {help && (
                  <p className="muted">
                    <WithCode text={help} />
                  </p>
                )}
              </li>
            )),
        )}
      </ul>
      <div className="form-actions">
        {isBlocked ? (
          <Button busy={retry.isPending} onClick={() => retry.mutate()}>
            {t.common.retry}
          </Button>
        ) : (
          <DataAction
            key={revision}
            label={t.dev.acceptLoss}
            text={t.dev.acceptLossText}
            run={() => send(request('POST /api/dev/migrate', { body: { allowLossFor: revision } }))}
          />
        )}
        <StartOver />
      </div>
    </div>
  );
}
