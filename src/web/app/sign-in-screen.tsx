import { lazy, Suspense } from 'react';
import { ExpiredSignIn } from '../auth/expired-sign-in.tsx';
import { SignInPage } from '../auth/sign-in-page.tsx';
import { useApplication } from '../model/application.ts';

const DemoPeople = lazy(async () => ({ default: (await import('../dev/people.tsx')).DemoPeople }));

/** Under `dev`, either way to sign in also offers the demo's people. */
export function SignInScreen({ expired }: { expired?: boolean }) {
  const { dev } = useApplication();
  const SignIn = expired ? ExpiredSignIn : SignInPage;
  return (
    <SignIn>
      <Suspense>{dev && <DemoPeople people={dev.people} />}</Suspense>
    </SignIn>
  );
}
