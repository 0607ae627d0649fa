import { useApplication } from '../app/application.ts';
import { signOut } from '../app/session.ts';
import { DemoPeople } from '../dev/people.tsx';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { toastFailure } from '../ui/toasts.tsx';
import { SignInForm } from './sign-in-form.tsx';

export function ExpiredSignIn() {
  const { me, dev } = useApplication();
  return (
    <Dialog title={t.auth.expired} subtitle={t.auth.expiredText}>
      <div className="stack">
        {dev && <DemoPeople people={dev.people} />}
        <SignInForm email={me?.email} />
        <Button look="quiet" onClick={() => signOut().catch(toastFailure)}>
          {t.auth.signOut}
        </Button>
      </div>
    </Dialog>
  );
}
