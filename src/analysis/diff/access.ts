import { READ_HISTORY } from '../../core/access/permissions.ts';
import type { Role } from '../../core/model/model.ts';
import { ACTIONS } from '../../core/model/names.ts';
import { type Audience, hasExactly, SIGNED_IN } from '../audience.ts';
import { isNull, USER } from '../logic/nodes.ts';
import { code } from '../words.ts';
import { type AccessChange, type Principal, ROLELESS, SEVERAL, VISITORS } from './access-change.ts';
import { AccessComparer } from './access-comparer.ts';
import type { Comparison } from './comparison.ts';
import { pairsOf } from './pairs.ts';

function principalsOf({ old, next, translation }: Comparison): Principal[] {
  const roles = pairsOf(old.roles, next.roles).filter(
    ({ from, to }) => (to ?? from)?.name !== 'public',
  );
  return [
    { who: VISITORS, holders: ['visitor', 'visitor'], exactly: isNull(USER) },
    { who: ROLELESS, holders: [[], []], exactly: hasExactly(next, []) },
    ...roles.map(({ from, to }): Principal => {
      const isMerged = roles.filter((other) => to && other.to === to).length > 1;
      const who = code((isMerged ? from : (to ?? from))?.name ?? '');
      if (to?.byLink ?? from?.byLink) {
        const holder = (role?: Role): Audience => (role?.byLink ? [role.name] : 'visitor');
        return { who, holders: [holder(from), holder(to)], exactly: isNull(USER) };
      }
      return {
        who,
        holders: [from ? [from.name] : [], to ? [to.name] : []],
        exactly: from
          ? translation.node(hasExactly(old, [from.name]))
          : hasExactly(next, [to?.name ?? '']),
      };
    }),
  ];
}

export async function accessChangesOf(comparison: Comparison): Promise<AccessChange[]> {
  const principals = principalsOf(comparison);
  const changes: AccessChange[] = [];
  for (const { from, to } of comparison.renames.entities) {
    if (!to) continue;
    const transitions = [to, from].flatMap((entity) => entity?.lifecycle?.transitions ?? []);
    const comparerOf = (principal: Principal) =>
      new AccessComparer(comparison, principal, { from, to });
    const several = comparerOf({
      who: SEVERAL,
      holders: ['several', 'several'],
      exactly: SIGNED_IN,
    });
    const actions = [...ACTIONS, READ_HISTORY, ...transitions.map(({ name }) => name)];
    for (const action of new Set(actions)) {
      const own = [];
      let deniesOthersGrants = false;
      for (const comparer of principals.map(comparerOf)) {
        const found = await comparer.of(action);
        own.push(...found);
        deniesOthersGrants ||= found.length === 0 && comparer.changesDenials(action);
      }
      // Roles together can allow what none does alone: one may grant the `read` that another's
      // action needs, a condition can ask for a second role, and one can deny what another grants.
      const combined = own.length > 0 && !deniesOthersGrants ? [] : await several.of(action);
      const isInDoubt = changes.some(
        ({ entity, possibility }) => entity === to && possibility === 'undecided',
      );
      changes.push(
        ...own,
        ...combined.filter(({ possibility }) => !isInDoubt || possibility !== 'undecided'),
      );
    }
  }
  return changes;
}
