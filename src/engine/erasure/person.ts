import { refusal } from '../../core/errors.ts';
import { isStored } from '../../store/schema/names.ts';
import { audit } from '../audit.ts';
import { entityNamed } from '../context.ts';
import { runAutomaticTransitions } from '../write/automatic.ts';
import { requireGrant } from '../write/permit.ts';
import { eraseStep } from '../write/steps.ts';
import { findAsActor } from '../write/write.ts';
import type { WriteContext } from '../write/write-context.ts';

/**
 * Erases a deactivated person's name, address and added fields, and the comments about them. Their
 * record stays, since others refer to it. It is for administrators alone, which is the caller's to check.
 */
export async function erasePerson(writing: WriteContext, id: string): Promise<void> {
  const entity = entityNamed(writing.app, 'User');
  const row = await findAsActor(writing, entity, id);
  await requireGrant(writing, entity, row, 'update');
  if (row.active) throw refusal('WRONG_STATE', (m) => m.accounts.deactivateFirst);
  const added = entity.fields.filter(
    (field) => !field.builtIn && !field.compute && isStored(field),
  );
  const fields = ['name', 'email', ...added.map(({ name }) => name)];
  await eraseStep(writing, entity, row, { fields, comments: true });
  await audit(writing, 'personErased', id);
  await runAutomaticTransitions(writing);
}
