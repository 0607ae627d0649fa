import { traitsOfCall } from '../../core/model/call-kinds.ts';
import type { Model, Role } from '../../core/model/model.ts';
import { code, codes } from '../words.ts';
import { accessChangesOf } from './access.ts';
import { accessInWords } from './access-in-words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { existenceChanges, type Facets, facetChanges, facetsOf, wordingOf } from './facets.ts';
import { isKept, type Pair, pairsOf } from './pairs.ts';

/** Who may give themselves a role is access too. */
function* signUpChanges({ from, to }: Pair<Role>): Iterable<PartialChange> {
  if (!to) return;
  const domainsOf = (role?: Role) => (role?.signUp ? role.signUp.domains : []);
  const [before, after] = [domainsOf(from), domainsOf(to)];
  const beyond = (some: string[] | undefined, others: string[] | undefined) => {
    if (!others) return undefined;
    if (!some)
      return others.length > 0
        ? 'People with an address at any other domain'
        : 'People with any address';
    const more = some.filter((domain) => !others.includes(domain));
    return more.length > 0 ? `People with an address at ${codes(more, 'or')}` : undefined;
  };
  const [gaining, losing] = [beyond(after, before), beyond(before, after)];
  const action = `give themselves the role ${code(to.name)}.`;
  if (gaining) yield { kind: 'access-widened', message: `${gaining} can now ${action}` };
  if (losing) yield { kind: 'access-narrowed', message: `${losing} can no longer ${action}` };
}

/** The roles that a screen is for, or that a notification goes to. */
function addressedRoles({ screens, calls }: Model): string[] {
  return [
    ...screens.flatMap((screen) => screen.for ?? []),
    ...calls.flatMap((call) => traitsOfCall(call).roles),
  ];
}

export async function* roleChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  // Including any other role matters only through its grants, which are compared below.
  const addressed = addressedRoles(comparison.next);
  const addressedAmong = (roles: string[]) =>
    roles
      .filter((role) => addressed.includes(role))
      .sort()
      .join();
  for (const pair of pairsOf(comparison.old.roles, comparison.next.roles)) {
    yield* existenceChanges('role', pair, { loss: 'people who hold it lose it' });
    yield* signUpChanges(pair);
    if (!isKept(pair)) continue;
    const included = pair.from.includes.map((role) => comparison.renames.role(role));
    const facets: Facets = {
      ...wordingOf(pair),
      ...facetsOf(pair, 'external'),
      ...(addressedAmong(included) !== addressedAmong(pair.to.includes) && {
        includes: [included.toSorted(), pair.to.includes.toSorted()],
      }),
    };
    yield* facetChanges(comparison, `the role ${code(pair.to.name)}`, facets);
  }
  yield* accessInWords(await accessChangesOf(comparison));
}
