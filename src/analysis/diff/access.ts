import { READ_HISTORY } from '../../core/access/permissions.ts';
import { ACTIONS } from '../../core/model/names.ts';
import { hasExactly, SIGNED_IN } from '../audience.ts';
import { isNull, USER } from '../logic/nodes.ts';
import { code } from '../words.ts';
import { type AccessShift, type Party, ROLELESS, SEVERAL, VISITORS } from './access-shift.ts';
import type { Comparison } from './comparison.ts';
import { pairsOf } from './pairs.ts';
import { Survey } from './survey.ts';

function partiesOf({ old, next, translation }: Comparison): Party[] {
  const roles = pairsOf(old.roles, next.roles).filter(
    ({ from, to }) => (to ?? from)?.name !== 'public',
  );
  return [
    { who: VISITORS, holders: ['visitor', 'visitor'], exactly: isNull(USER) },
    { who: ROLELESS, holders: [[], []], exactly: hasExactly(next, []) },
    ...roles.map(({ from, to }): Party => {
      const isMerged = roles.filter((other) => to && other.to === to).length > 1;
      return {
        who: code((isMerged ? from : (to ?? from))?.name ?? ''),
        holders: [from ? [from.name] : [], to ? [to.name] : []],
        exactly: from
          ? translation.node(hasExactly(old, [from.name]))
          : hasExactly(next, [to?.name ?? '']),
      };
    }),
  ];
}

export async function accessShifts(comparison: Comparison): Promise<AccessShift[]> {
  const parties = partiesOf(comparison);
  const shifts: AccessShift[] = [];
  for (const { from, to } of comparison.renames.entities) {
    if (!to) continue;
    const transitions = [to, from].flatMap((entity) => entity?.lifecycle?.transitions ?? []);
    const surveyOf = (party: Party) => new Survey(comparison, party, { from, to });
    const several = surveyOf({ who: SEVERAL, holders: ['several', 'several'], exactly: SIGNED_IN });
    const actions = [...ACTIONS, READ_HISTORY, ...transitions.map(({ name }) => name)];
    for (const action of new Set(actions)) {
      const own = [];
      for (const party of parties) own.push(...(await surveyOf(party).of(action)));
      // One role's `read` can serve another's action, and a condition can ask for a second role.
      const combined = own.length > 0 ? [] : await several.of(action);
      const isInDoubt = shifts.some(
        ({ entity, possibility }) => entity === to && possibility === 'undecided',
      );
      shifts.push(
        ...own,
        ...combined.filter(({ possibility }) => !isInDoubt || possibility !== 'undecided'),
      );
    }
  }
  return shifts;
}
