import type { PropsWithChildren } from 'react';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { toastFailure } from '../ui/toasts.tsx';
import { SignInForm } from './sign-in-form.tsx';
import { signOut } from './sign-out.ts';

export function ExpiredSignIn({ children }: PropsWithChildren) {
  const { me } = useApplication();
  return (
    <Dialog title={t.auth.expired} subtitle={t.auth.expiredText}>
      <div className="stack">
        {children}
        <SignInForm email={me?.email} />
        <Button look="quiet" onClick={() => signOut().catch(toastFailure)}>
          {t.auth.signOut}
        </Button>
      </div>
    </Dialog>
  );
}
