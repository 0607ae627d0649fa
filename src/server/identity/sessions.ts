import type { Person } from '../../core/access/actor.ts';
import type { SecondStep, SignInMethod } from '../../core/api/identity.ts';
import { audit } from '../../engine/audit.ts';
import { signOutNews } from '../../engine/news.ts';
import type { Writing } from '../../engine/write/writing.ts';
import type { Reader } from '../../store/database.ts';
import { HOUR, issue, LIFETIMES, revokeAll } from './credentials.ts';
import { needsSecondFactor } from './policy.ts';

/** The provider is asked again after this long, which is when a leaver or a lost group shows. */
const SESSION_LIFETIMES = { password: LIFETIMES.session, company: 12 * HOUR };

/** What someone has shown of who they are, and from which network address. */
export interface Proof {
  method: SignInMethod;
  factors: number;
  from: string;
  /** When the session ends that this one takes the place of, if it must not outlast it. */
  until?: number;
}

/** The secret of a session; with a `step`, of a challenge, which opens nothing but that step. */
export interface Admission extends Partial<SecondStep> {
  secret: string;
}

export async function hasSecondFactor(reader: Reader, person: string): Promise<boolean> {
  const sql = 'SELECT 1 FROM nf_second_factors WHERE person = $1 AND confirmed_at IS NOT NULL';
  return (await reader.cells(sql, [person])).length > 0;
}

/** Every way in ends here, so none of them can miss the second factor. */
export async function admit(
  writing: Writing,
  person: Person,
  { method, factors, from, until = Infinity }: Proof,
): Promise<Admission> {
  const { app, transaction } = writing;
  if (factors < 2) {
    const isEnrolled = await hasSecondFactor(transaction, person.id);
    if (isEnrolled || (await needsSecondFactor(writing, person))) {
      const secret = await issue(app, transaction, 'challenge', person.id, { method });
      return { secret, step: isEnrolled ? 'code' : 'enrol' };
    }
  }
  await audit({ ...writing, actor: person }, 'signedIn', person.id, { method, from });
  const lifetime = Math.min(SESSION_LIFETIMES[method], until - app.clock());
  const session = { method, factors, lifetime };
  return { secret: await issue(app, transaction, 'session', person.id, session) };
}

export async function endSessions({ transaction, news }: Writing, person: string): Promise<void> {
  await revokeAll(transaction, 'session', person);
  await revokeAll(transaction, 'challenge', person);
  news.add(signOutNews(person));
}
