import type { SecondStep } from '../../core/api/identity.ts';
import { refreshSignIn } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { identityWords } from '../messages/identity.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { CodeField } from './code-field.tsx';
import { EnrolmentForm } from './enrolment-form.tsx';

export default function SecondStepForm({
  step,
  onStartOver,
}: SecondStep & { onStartOver: () => void }) {
  const words = identityWords().factor;
  return (
    <>
      {step === 'enrol' ? (
        <EnrolmentForm>
          <Notice tone="info">{words.mustEnrol}</Notice>
        </EnrolmentForm>
      ) : (
        <TaskForm
          submitLabel={words.verify}
          ifUnanswered={words.codeUnanswered}
          run={({ code = '' }) =>
            send(request('POST /api/session/second-factor', { body: { code } })).then(refreshSignIn)
          }
        >
          <CodeField />
        </TaskForm>
      )}
      <Button look="quiet" onClick={onStartOver}>
        {words.startOver}
      </Button>
    </>
  );
}
