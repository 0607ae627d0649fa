import { actionText } from '../format/history.ts';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { Notice } from '../ui/states.tsx';

/** Tells of the automatic transitions that were refused on this record. */
export function HeldUpNotice({ entity, record }: RecordProps) {
  const holdUps = record._heldUp?.filter(({ id }) => id === record.id) ?? [];
  if (holdUps.length === 0) return null;
  return (
    <Notice tone="warning">
      {holdUps.map(({ transition, message }) => (
        <p key={transition}>
          <strong>{t.record.heldUp(actionText(entity, transition))}</strong> {message}
        </p>
      ))}
    </Notice>
  );
}
