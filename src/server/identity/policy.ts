import { isAdministrator, type Person } from '../../core/access/actor.ts';
import type { SecurityPolicy } from '../../core/api/identity.ts';
import type { Model } from '../../core/model/model.ts';
import { audit } from '../../engine/audit.ts';
import type { Context } from '../../engine/context.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import { policiesTable } from '../../store/tables/policies.ts';

/** A subquery, so that it costs a request no query of its own. */
export const SECOND_FACTOR_POLICY = policiesTable.valueSql('secondFactor');

export function bindsPerson(model: Model, policy: unknown, person: Person): boolean {
  if (policy === 'administrators') return isAdministrator(person);
  if (policy === 'staff')
    return model.roles.some((role) => !role.external && person.roles.includes(role.name));
  return policy === 'everyone';
}

export async function readPolicy({ reader }: Context): Promise<SecurityPolicy> {
  const [cells] = await reader.cells(`SELECT ${SECOND_FACTOR_POLICY}`);
  return { secondFactor: cells?.[0] ?? 'nobody' } as SecurityPolicy;
}

export async function needsSecondFactor(context: Context, person: Person): Promise<boolean> {
  return bindsPerson(context.app.model, (await readPolicy(context)).secondFactor, person);
}

export async function storePolicy(writing: WriteContext, policy: SecurityPolicy): Promise<void> {
  const [from, to] = [(await readPolicy(writing)).secondFactor, policy.secondFactor];
  if (from === to) return;
  await policiesTable.put(writing.transaction, 'secondFactor', to);
  await audit(writing, 'policyChanged', null, { changes: { secondFactor: { from, to } } });
}
