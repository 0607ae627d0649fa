import { type ReactNode, useEffect, useRef } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import type { Fault } from '../../core/errors.ts';
import { findNamed } from '../../core/model/model.ts';
import type { FieldGroup } from '../../core/model/screen.ts';
import { t } from '../messages/catalogue.ts';
import { faultText } from '../messages/faults.ts';
import { Button } from '../ui/button.tsx';
import { focusFirstInput, submitOnControlEnter } from '../ui/keyboard.ts';
import { Notice } from '../ui/states.tsx';
import { Why } from '../ui/why.tsx';
import { CancelButton } from './cancel-button.tsx';
import { ChangeList } from './change-list.tsx';
import { ConflictNotice } from './conflict-notice.tsx';
import { isWritable } from './edits.ts';
import { FormField } from './form-field.tsx';
import { StepHeading, useSteps } from './steps.tsx';
import { type Form, type FormSetup, useForm } from './use-form.ts';

type RecordFormProps = FormSetup & {
  submitLabel: string;
  onCancel?: () => void;
  steps?: FieldGroup[];
  /** Puts the caret in the first field. A dialog does that by itself. */
  takesFocus?: boolean;
  /** Escape then discards what was typed, without asking. */
  cancelsOnEscape?: boolean;
  /** Shown above the fields. */
  children?: ReactNode;
  /** Shown above the buttons, to warn of what saving the present values would do. */
  warning?: (form: Form) => ReactNode;
};

function isShown({ preview, preset }: Form, field: FieldView): boolean {
  if (Object.hasOwn(preset, field.name)) return false;
  return !field.conditional || (preview !== undefined && !preview.hidden.has(field.name));
}

/** Whether an input on the form shows this fault. */
function isPlaced({ field: path }: Fault, shown: FieldView[]): boolean {
  const [, name = '', row, cell] = /^(\w+)(\[.+\])?(?:\.(\w+))?$/.exec(path ?? '') ?? [];
  const field = findNamed(shown, name);
  if (!row) return field !== undefined;
  const column = findNamed(field?.fields ?? [], cell ?? '');
  return column !== undefined && isWritable(column);
}

/** Creates a record, changes one, or asks for a transition's input. */
export function RecordForm(props: RecordFormProps) {
  const { submitLabel, onCancel, takesFocus, children } = props;
  const form = useForm(props);
  const element = useRef<HTMLFormElement>(null);
  const shown = props.fields.filter((field) => isShown(form, field));
  const steps = useSteps(form, props.steps, shown);
  const isJudged = steps.isLast || form.isRefused;
  const general = isJudged ? form.faults.filter((fault) => !isPlaced(fault, shown)) : [];

  useEffect(
    () => (takesFocus && element.current ? focusFirstInput(element.current) : undefined),
    [takesFocus],
  );

  useEffect(() => {
    if (form.refusals === 0) return;
    const causes = '.conflict-title, [aria-invalid=true], .field-error';
    element.current?.querySelector<HTMLElement>(causes)?.focus();
  }, [form.refusals]);

  return (
    <form
      ref={element}
      className="stack record-form"
      noValidate
      onKeyDown={(event) => {
        submitOnControlEnter(event);
        const isOwn = !event.defaultPrevented && event.currentTarget.contains(event.target as Node);
        if (event.key !== 'Escape' || !isOwn || !props.cancelsOnEscape || form.saving) return;
        if (!form.unanswered) form.discard();
        onCancel?.();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (steps.isLast) form.submit();
        else steps.next();
      }}
    >
      {form.restored.length > 0 && !form.partlySaved && !form.conflict && (
        <Notice tone="info">
          <div className="row spread">
            {t.form.restored}
            <Button onClick={form.discard}>{t.form.discard}</Button>
          </div>
          <ChangeList changes={form.restored} />
          {form.unanswered && !form.saving && <p>{t.form.restoredUnanswered}</p>}
        </Notice>
      )}
      {form.partlySaved && !form.saving && <Notice tone="warning">{t.form.partlySaved}</Notice>}
      {form.conflict && <ConflictNotice form={form} conflict={form.conflict} />}
      {children}
      {steps.steps.length > 1 && <StepHeading {...steps} />}
      {steps.fields.map((field) => (
        <FormField key={field.name} form={form} field={field} />
      ))}
      {props.warning?.(form)}
      <div className="form-foot">
        {general.length > 0 && (
          <Notice tone="error">
            {general.map((fault) => (
              <p key={`${fault.field} ${fault.code} ${fault.message}`}>
                {faultText(fault)} {fault.help}
              </p>
            ))}
          </Notice>
        )}
        <div className="form-actions">
          <Why faults={form.faults} />
          {onCancel && <CancelButton form={form} onCancel={onCancel} />}
          {steps.index > 0 && (
            <Button busy={form.busy} onClick={steps.back}>
              {t.form.back}
            </Button>
          )}
          <Button
            type="submit"
            look="primary"
            busy={form.busy}
            data-autofocus={props.fields.length === 0 || undefined}
          >
            {steps.isLast ? submitLabel : t.form.next}
          </Button>
        </div>
      </div>
    </form>
  );
}
