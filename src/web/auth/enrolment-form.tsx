import { type ReactNode, useState } from 'react';
import { encode } from 'uqr';
import type { Enrolment } from '../../core/api/identity.ts';
import { refreshSignIn } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { identityWords } from '../messages/identity.ts';
import { TaskForm } from '../ui/task-form.tsx';
import { CodeField } from './code-field.tsx';
import { showRecoveryCodes } from './fresh-recovery-codes.tsx';

/** Dark on light in either theme, as scanners expect. */
function QrCode({ text, label }: { text: string; label: string }) {
  const { size, data } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')),
  );
  return (
    <svg className="qr-code" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label}>
      <rect width={size} height={size} fill="white" />
      <path d={squares.join('')} fill="black" />
    </svg>
  );
}

/** `children` are what the first of its two steps shows or asks. */
export function EnrolmentForm({ children, onDone }: { children: ReactNode; onDone?: () => void }) {
  const words = identityWords().factor;
  const [enrolment, setEnrolment] = useState<Enrolment>();

  async function confirm({ code = '' }: Record<string, string>) {
    const codes = await send(request('POST /api/me/second-factor/confirm', { body: { code } }));
    onDone?.();
    showRecoveryCodes(codes);
    await refreshSignIn();
  }

  if (!enrolment) {
    const begin = ({ current }: Record<string, string>) =>
      send(request('POST /api/me/second-factor', { body: { current } })).then(setEnrolment);
    return (
      <TaskForm key="begin" submitLabel={words.proceed} run={begin}>
        {children}
      </TaskForm>
    );
  }
  return (
    <TaskForm
      key="confirm"
      submitLabel={words.verify}
      run={confirm}
      ifUnanswered={words.confirmUnanswered}
    >
      <p>{words.scan}</p>
      <QrCode text={enrolment.uri} label={words.qrCode} />
      <p className="seed">
        <span className="visually-hidden">{words.key}</span>
        <code>{enrolment.secret.replace(/.{4}(?!$)/g, '$& ')}</code>
      </p>
      <CodeField digitsOnly />
    </TaskForm>
  );
}
