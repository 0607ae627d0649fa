import { traitsOfCall } from '../../core/model/call-kinds.ts';
import type { HeldThrough, Model, Role } from '../../core/model/model.ts';
import { formatDuration } from '../../core/values/duration.ts';
import { code, codes } from '../words.ts';
import { accessChangesOf } from './access.ts';
import { accessInWords } from './access-in-words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import {
  conditionChanges,
  existenceChanges,
  type Facets,
  facetChanges,
  facetsOf,
  wordingOf,
} from './facets.ts';
import { isKept, type Kept, type Pair, pairsOf } from './pairs.ts';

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

/** What newcomers fill in about themselves is access too: a grant may depend on it. */
function* signUpFieldChanges(
  { renames }: Comparison,
  { from, to }: Pair<Role>,
): Iterable<PartialChange> {
  if (!to?.signUp) return;
  const before = renames
    .fields('User')
    .flatMap((pair) =>
      pair.to && from?.signUp?.fields?.includes(pair.from?.name ?? '') ? pair.to.name : [],
    );
  const after = to.signUp.fields ?? [];
  const subject = `People who sign up as ${code(to.name)}`;
  const gained = after.filter((name) => !before.includes(name));
  const lost = before.filter((name) => !after.includes(name));
  if (gained.length > 0)
    yield { kind: 'access-widened', message: `${subject} can now fill in ${codes(gained)}.` };
  if (lost.length > 0)
    yield { kind: 'access-narrowed', message: `${subject} can no longer fill in ${codes(lost)}.` };
}

/** Who holds a member role. What that lets them do is compared with the grants. */
async function* heldThroughChanges(
  comparison: Comparison,
  { from, to }: Kept<Role>,
): AsyncIterable<PartialChange> {
  const [before, after] = [from.heldThrough, to.heldThrough];
  const subject = `the role ${code(to.name)}`;
  const way = (held: HeldThrough) => code(`${held.entity}.${held.person}`);
  if (!before && after) {
    const message = `The role ${code(to.name)} is now held through ${way(after)}, and people who were given it lose it.`;
    yield { kind: 'data-loss', message };
  } else if (before && !after) {
    const message = `The role ${code(to.name)} is no longer held through ${way(before)}. It must be given to people, and then covers every ${before.organisation}.`;
    yield { kind: 'changed', message };
  } else if (before && after) {
    const { renames } = comparison;
    const person = renames.fields(before.entity).find((it) => it.from?.name === before.person)?.to;
    if (renames.entity(before.entity) === after.entity && person?.name === after.person)
      yield* conditionChanges(comparison, subject, ['where', before.where, after.where], 'is held');
    else {
      const message = `The role ${code(to.name)} is now held through ${way(after)}, not ${way(before)}.`;
      yield { kind: 'changed', message };
    }
  }
}

const lifetimeOf = ({ byLink }: Role) =>
  byLink?.expiresMilliseconds && formatDuration(byLink.expiresMilliseconds);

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
    yield* signUpFieldChanges(comparison, pair);
    if (!isKept(pair)) continue;
    yield* heldThroughChanges(comparison, pair);
    const included = pair.from.includes.map((role) => comparison.renames.role(role));
    const facets: Facets = {
      ...wordingOf(pair),
      ...facetsOf(pair, 'external'),
      'byLink.entity': [
        pair.from.byLink && comparison.renames.entity(pair.from.byLink.entity),
        pair.to.byLink?.entity,
      ],
      'byLink.expires': [lifetimeOf(pair.from), lifetimeOf(pair.to)],
      ...(addressedAmong(included) !== addressedAmong(pair.to.includes) && {
        includes: [included.toSorted(), pair.to.includes.toSorted()],
      }),
    };
    yield* facetChanges(comparison, `the role ${code(pair.to.name)}`, facets);
  }
  yield* accessInWords(await accessChangesOf(comparison));
}
