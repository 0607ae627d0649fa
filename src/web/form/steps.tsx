import { useEffect, useRef, useState } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import type { FieldGroup } from '../../core/model/screen.ts';
import { t } from '../messages/catalogue.ts';
import { fieldOf } from './edits.ts';
import type { Form } from './use-form.ts';

/** A form in steps. One whose fields are all hidden is passed over. Without steps, there is one. */
export function useSteps(form: Form, declared: FieldGroup[] = [], shown: FieldView[]) {
  const steps = declared.filter(({ fields }) => shown.some(({ name }) => fields.includes(name)));
  const [place, setPlace] = useState(0);
  const [seenRefusals, setSeenRefusals] = useState(0);
  const step = steps.find((it) => declared.indexOf(it) >= place) ?? steps.at(-1);
  const index = step ? steps.indexOf(step) : 0;
  const go = (to?: FieldGroup) => to && setPlace(declared.indexOf(to));

  // A refusal leads back to the first step that it is about.
  if (form.refusals !== seenRefusals) {
    setSeenRefusals(form.refusals);
    go(steps.find(({ fields }) => form.faults.some((fault) => fields.includes(fieldOf(fault)))));
  }

  return {
    steps,
    index,
    isLast: index >= steps.length - 1,
    fields: step
      ? step.fields.flatMap((name) => shown.find((it) => it.name === name) ?? [])
      : shown,
    back: () => go(steps[index - 1]),
    async next() {
      if (step && (await form.check(step.fields))) setPlace(declared.indexOf(step) + 1);
    },
  };
}

export function StepHeading({ steps, index }: ReturnType<typeof useSteps>) {
  const heading = useRef<HTMLHeadingElement>(null);
  const shownIndex = useRef(index);

  useEffect(() => {
    if (shownIndex.current !== index) heading.current?.focus();
    shownIndex.current = index;
  }, [index]);

  return (
    <header className="form-steps">
      <ol aria-hidden>
        {steps.map(({ title }, at) => (
          <li key={title} data-reached={at <= index} />
        ))}
      </ol>
      <h2 ref={heading} tabIndex={-1}>
        <span className="muted">{t.form.stepOf(index + 1, steps.length)}</span>{' '}
        {steps[index]?.title}
      </h2>
    </header>
  );
}
