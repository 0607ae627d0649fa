import { t } from '../messages/catalogue.ts';
import { Button } from './button.tsx';
import { CopyButton } from './copy-button.tsx';
import { useDraftTexts } from './drafts.ts';
import { Notice } from './states.tsx';

/** Stands in for forms that can no longer be shown, so that what was typed in them can be copied. */
export function UnsavedText({ draft = '' }: { draft?: string }) {
  const { texts, discard } = useDraftTexts(draft);
  if (texts.length === 0) return null;
  const text = texts.join('\n\n');
  return (
    <Notice tone="warning">
      <div className="stack">
        <p>{t.form.unsavedText}</p>
        <textarea className="input" readOnly aria-label={t.form.unsavedLabel} value={text} />
        <div className="row">
          <CopyButton text={text} />
          <Button onClick={discard}>{t.form.discardText}</Button>
        </div>
      </div>
    </Notice>
  );
}
