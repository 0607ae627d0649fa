import { ExpiredSignIn } from '../auth/expired-sign-in.tsx';
import { SignInPage } from '../auth/sign-in-page.tsx';
import { DemoPeople } from '../dev/people.tsx';
import { useApplication } from '../model/application.ts';

/** Under `dev`, either way to sign in also offers the demo's people. */
export function SignInScreen({ expired }: { expired?: boolean }) {
  const { dev } = useApplication();
  const SignIn = expired ? ExpiredSignIn : SignInPage;
  return <SignIn>{dev && <DemoPeople people={dev.people} />}</SignIn>;
}
