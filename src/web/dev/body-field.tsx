import { useId } from 'react';
import { plainError } from '../api/client.ts';
import { t } from '../messages/catalogue.ts';

export function parseBody(text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text) : null;
  } catch {
    throw plainError(400, 'NOT_JSON', t.dev.notJson);
  }
}

/** Where the author types the JSON that another system would send. */
export function BodyField() {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{t.dev.body}</label>
      <textarea
        id={id}
        className="input body-field"
        name="body"
        defaultValue="{}"
        spellCheck={false}
      />
    </div>
  );
}
