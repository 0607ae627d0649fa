import type { Reference } from '../../core/api/records.ts';
import { Change } from '../fields/change.tsx';
import { t } from '../messages/catalogue.ts';
import { readableFields } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import type { Conflict, Form } from './use-form.ts';

export function ConflictNotice({ form, conflict }: { form: Form; conflict: Conflict }) {
  const { before, after } = conflict;
  const { entity, transition } = form.target;
  const changed = readableFields(entity).filter(
    ({ name, builtIn }) =>
      (builtIn !== 'record' || name === 'state') &&
      JSON.stringify(before[name]) !== JSON.stringify(after[name]),
  );
  const who = (after.updatedBy as Reference | null | undefined)?.title;
  return (
    <Notice tone="warning">
      <p tabIndex={-1} className="conflict-title">
        {t.form.conflict(who ?? t.common.someone)}
      </p>
      <ul className="changes">
        {changed.map((field) => (
          <li key={field.name}>
            <Change field={field} from={before[field.name]} to={after[field.name]} />
            {!transition && Object.hasOwn(form.edits, field.name) && (
              <Button onClick={() => form.change(({ [field.name]: _mine, ...others }) => others)}>
                {t.form.useTheirs}
              </Button>
            )}
          </li>
        ))}
      </ul>
      <p>{t.form.conflictAdvice}</p>
    </Notice>
  );
}
