import type { AuditedValue } from '../../core/api/identity.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { unchanged } from '../../core/values/value.ts';
import { isStored } from '../../store/schema/names.ts';
import { audit } from '../audit.ts';
import { redirectMail } from '../calls/notify.ts';
import type { Step, Writing } from './writing.ts';

/** Every write to a person passes here, whether a request, an import or an effect made it. */
export async function followPersonChange(
  writing: Writing,
  { entity, before, after }: Step,
): Promise<void> {
  const changed = entity.fields.filter(
    (field) =>
      isStored(field) &&
      (field.builtIn !== 'record' || field.name === 'state') &&
      !unchanged(before ? before[field.name] : emptyValue(field), after[field.name]),
  );
  if (changed.length === 0) return;
  const own = changed.filter((field) => field.builtIn === 'user');
  const changes = Object.fromEntries(
    own.map(({ name }) => [
      name,
      { from: (before?.[name] ?? null) as AuditedValue, to: after[name] as AuditedValue },
    ]),
  );
  await audit(writing, before ? 'personChanged' : 'personAdded', after.id, {
    changes,
    fields: changed.filter((field) => !own.includes(field)).map(({ name }) => name),
  });
  if (!before) return;
  if (changes.email) await redirectMail(writing, before.email as string, after.email as string);
  // Reactivating must not revive a stolen session, nor a link outlive the address that it went to.
  const ended = after.active ? changes.email && "'password'" : "'password', 'session', 'challenge'";
  if (!ended) return;
  await writing.transaction.run(
    `DELETE FROM nf_credentials WHERE person = $1 AND kind IN (${ended})`,
    [after.id],
  );
}
