import type { Person } from '../../core/access/actor.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { passwordsTable } from '../../store/tables/passwords.ts';
import { unconfirmedTable } from '../../store/tables/unconfirmed.ts';
import { removeSecondFactor } from './second-factor.ts';
import { endSessions } from './sessions.ts';
import { revokeTokens } from './tokens.ts';

/**
 * Someone has shown that an address is theirs. If it was unconfirmed, a stranger may have made the
 * account, so every earlier way in ends.
 */
export async function confirmAddress(
  writing: WriteContext,
  { unconfirmed, ...person }: Person,
): Promise<Person> {
  if (!unconfirmed) return person;
  await unconfirmedTable.remove(writing.transaction, person.id);
  await passwordsTable.remove(writing.transaction, person.id);
  await removeSecondFactor(writing, person.id);
  await revokeTokens(writing, person.id);
  await credentialsTable.removeAll(writing.transaction, 'calendar', person.id);
  await endSessions(writing, person.id);
  return person;
}
