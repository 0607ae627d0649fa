import { nameInWords } from '../../core/model/names.ts';
import { t } from '../messages/catalogue.ts';

/** Ninefold's own mail has a name in each language. An author's call goes by the name they gave it. */
export function callText(call: string): string {
  if (call === 'email') return t.admin.mail;
  return call === 'account-mail' ? t.admin.accountMail : nameInWords(call);
}
