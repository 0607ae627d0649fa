import { Redirect } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { hasCode } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { identityWords } from '../messages/identity.ts';
import { Pending } from '../ui/states.tsx';
import { AuthCard } from './auth-card.tsx';
import SecondStepForm from './second-step-form.tsx';

/** Where a link or a company sign-in leads if it needs a second factor. */
export default function SecondFactorPage() {
  const query = useRead(request('GET /api/session/second-factor'));
  const signIn = `/_/sign-in${location.search}`;
  if (!query.data && hasCode(query.error, 'UNAUTHENTICATED'))
    return <Redirect to={signIn} replace />;
  return (
    <AuthCard title={identityWords().factor.title}>
      {query.data ? (
        <SecondStepForm step={query.data.step} onStartOver={() => navigate(signIn)} />
      ) : (
        <Pending query={query} />
      )}
    </AuthCard>
  );
}
