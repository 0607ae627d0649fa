import { Link } from 'wouter';
import { t } from '../messages/catalogue.ts';
import { identityWords } from '../messages/identity.ts';
import { useApplication } from '../model/application.ts';
import { Notice } from '../ui/states.tsx';

/** `renewAt` is the page that mails a new one. */
export function SpentLink({ renewAt }: { renewAt?: string }) {
  const canMail = useApplication().signIn.mail;
  return (
    <>
      <Notice tone="error">
        {identityWords().spentLink} {renewAt && !canMail && t.auth.askForLink}
      </Notice>
      <div className="form-actions">
        <Link className="button" href="/_/sign-in">
          {t.auth.signIn}
        </Link>
        {renewAt && canMail && (
          <Link className="button primary" href={renewAt}>
            {t.auth.newLink}
          </Link>
        )}
      </div>
    </>
  );
}
