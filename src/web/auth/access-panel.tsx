import { Eraser, Link2, LogOut, type LucideIcon, Mail, ShieldOff, Unlink } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { Access } from '../../core/api/identity.ts';
import type { RecordView } from '../../core/api/records.ts';
import { send } from '../api/client.ts';
import { useWrite } from '../api/idempotency.ts';
import { useRead } from '../api/queries.ts';
import { request, withQuery } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { identityWords } from '../messages/identity.ts';
import { useApplication } from '../model/application.ts';
import { Badge } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { TaskButton } from '../ui/task-button.tsx';
import { toast, toastFailure } from '../ui/toasts.tsx';
import { Activation } from './activation.tsx';
import { Tokens } from './tokens.tsx';

function WaysIn({ access }: { access: Access }) {
  const words = identityWords();
  if (!access.password && !access.companyAccount)
    return <p className="muted">{words.access.none}</p>;
  return (
    <div className="row ways-in">
      {access.password && <Badge>{t.auth.password}</Badge>}
      {access.companyAccount && <Badge>{words.access.companyAccount}</Badge>}
      {access.secondFactor && <Badge color="green">{words.factor.title}</Badge>}
    </div>
  );
}

export default function AccessPanel({ person }: { person: RecordView }) {
  const { me, signIn } = useApplication();
  const { access: words, tokens } = identityWords();
  const { id } = person;
  const access = useRead(request('GET /api/people/:id/access', { id })).data;
  const [link, setLink] = useState<string>();
  const write = useWrite();
  const name = person._title;
  const isErased = person.name === null || person.email === null;

  const invite = () =>
    write(request('POST /api/people/:id/invitation', { id })).then(
      () => toast(words.invited),
      toastFailure,
    );
  const makeLink = () =>
    send(request('POST /api/people/:id/password-link', { id })).then(
      (made) => setLink(made.url),
      toastFailure,
    );
  const ending = (
    what: 'sessions' | 'second-factor' | 'company-account',
    icon: LucideIcon,
    title: string,
    text: string,
  ) => (
    <TaskButton
      title={title}
      subtitle={name}
      button={{ icon }}
      danger
      done={words.done}
      run={() => write(request(`DELETE /api/people/:id/${what}`, { id }))}
    >
      <p>{text}</p>
    </TaskButton>
  );

  return (
    <>
      <section className="no-print">
        <h2>{words.title}</h2>
        {person.active ? (
          access && <WaysIn access={access} />
        ) : (
          <p className="muted">{isErased ? words.erased : words.inactive}</p>
        )}
        <div className="access-actions">
          {person.active === true && (
            <>
              {signIn.mail && (
                <Button icon={Mail} onClick={invite}>
                  {words.invite}
                </Button>
              )}
              <Button icon={Link2} onClick={makeLink}>
                {words.makeLink}
              </Button>
              {ending('sessions', LogOut, words.signOut, words.signOutText)}
            </>
          )}
          {access?.secondFactor &&
            person.id !== me?.id &&
            ending('second-factor', ShieldOff, words.resetFactor, words.resetFactorText)}
          {access?.companyAccount &&
            ending('company-account', Unlink, words.unlink, words.unlinkText)}
          {!isErased && <Activation person={person} />}
          {!person.active && !isErased && (
            <TaskButton
              title={words.erase}
              subtitle={name}
              button={{ icon: Eraser }}
              danger
              done={words.done}
              run={() => write(request('POST /api/people/:id/erasure', { id }))}
            >
              <p>{words.eraseText}</p>
            </TaskButton>
          )}
          <Link href={withQuery('/_/audit', { person: person.id })}>{words.activity}</Link>
        </div>
        {link && (
          <SecretDialog
            title={words.link}
            subtitle={name}
            text={words.linkText}
            secret={link}
            onClose={() => setLink(undefined)}
          />
        )}
      </section>
      <section className="no-print">
        <h2>{tokens.title}</h2>
        <Tokens id={id} holder={name} />
      </section>
    </>
  );
}
