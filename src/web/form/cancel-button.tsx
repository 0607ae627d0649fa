import { useState } from 'react';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { ChangeList } from './change-list.tsx';
import type { Form } from './use-form.ts';

/** Discards the form's draft, and asks first if that holds any changes. */
export function CancelButton({ form, onCancel }: { form: Form; onCancel: () => void }) {
  const [asking, setAsking] = useState(false);
  const keepEditing = () => setAsking(false);

  function discard() {
    form.discard();
    onCancel();
  }

  return (
    <>
      <Button
        busy={form.saving}
        onClick={() => (form.changes.length > 0 ? setAsking(true) : discard())}
      >
        {t.common.cancel}
      </Button>
      {asking && (
        <Dialog title={t.form.askDiscard} onClose={keepEditing}>
          <div className="stack">
            <ChangeList changes={form.changes} />
            {form.unanswered && <p>{t.form.discardUnanswered}</p>}
            <div className="form-actions">
              <Button data-autofocus onClick={keepEditing}>
                {t.form.keepEditing}
              </Button>
              <Button look="danger" onClick={discard}>
                {t.form.discardChanges}
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
