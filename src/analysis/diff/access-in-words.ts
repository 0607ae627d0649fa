import { READ_HISTORY } from '../../core/access/permissions.ts';
import { ACTIONS } from '../../core/model/names.ts';
import { capitalized, code, codes, listed, theNamed, uncapitalized } from '../words.ts';
import { type AccessChange, ROLELESS, relevantFields, VISITORS } from './access-change.ts';
import type { PartialChange } from './comparison.ts';

/** Changes that differ only in who they concern and in the action, and so share one sentence. */
interface Group extends Omit<AccessChange, 'who' | 'action'> {
  who: string[];
  actions: string[];
}

/** Joins groups that differ only in one list. The example of the first is kept. */
function merged(groups: Group[], key: 'fields' | 'actions' | 'who'): Group[] {
  const joined = new Map<string, Group>();
  for (const group of groups) {
    const { entity, possibility, withheld = [], ...rest } = group;
    const likeness = JSON.stringify([
      entity.name,
      typeof possibility,
      withheld,
      { ...rest, [key]: !!rest[key] },
    ]);
    const first = joined.get(likeness);
    joined.set(
      likeness,
      first?.[key] ? { ...first, [key]: [...first[key], ...(group[key] ?? [])] } : group,
    );
  }
  return [...joined.values()];
}

function subjectOf(who: string[]): string {
  const roles = who.filter((name) => name.startsWith('`'));
  const others = who.filter((name) => !roles.includes(name));
  const isPublic = others.includes(VISITORS) && others.includes(ROLELESS);
  const named =
    roles.length === 0 ? [] : [`the role${roles.length === 1 ? '' : 's'} ${listed(roles)}`];
  return listed([
    ...(isPublic ? ['the `public` (visitors and people with no role)'] : others),
    ...named,
  ]);
}

function verbOf(action: string, isOfFields: boolean): string {
  if (action === READ_HISTORY) return 'read the history of';
  if (isOfFields && action !== 'read') return action === 'create' ? 'fill in' : 'change';
  if (action === 'comment') return 'comment on';
  return ACTIONS.some((own) => own === action) ? action : code(action);
}

function limitOf({ entity, actions: [action = ''], withheld = [] }: Group): string {
  if (withheld.length === 0) return '';
  const open = relevantFields(entity, action)
    .map(({ name }) => name)
    .filter((name) => !withheld.includes(name));
  return open.length > 0 && open.length < withheld.length
    ? ` (only ${codes(open)})`
    : ` (except ${codes(withheld)})`;
}

function noteOf(group: Group): PartialChange {
  const { who, entity, actions, isGain, possibility, fields, isAboutValues, states } = group;
  const verbs = listed(actions.map((action) => verbOf(action, !!fields)));
  const extent = group.extent === 'all' || isAboutValues ? '' : `${group.extent} `;
  const records = `${extent}${uncapitalized(entity.plural)}${states ? ` in ${theNamed('state', states)}` : ''}`;
  const values = isAboutValues ? ` to ${isGain ? 'more' : 'some'} values` : '';
  const deed = `${verbs} ${fields ? `${codes(fields)} of ` : ''}${records}${values}${limitOf(group)}`;
  const subject = capitalized(subjectOf(who));
  if (possibility === 'undecided') {
    const able = isGain ? 'may now be able to' : 'may no longer be able to';
    return {
      kind: 'access-changed',
      message: `${subject} ${able} ${deed}. This could not be decided.`,
    };
  }
  // The example was confirmed for the first of each list only.
  const firsts = [who, actions.map(code), fields?.map(code) ?? []].flatMap((all) =>
    all.length > 1 ? all.slice(0, 1) : [],
  );
  const about = firsts.length > 0 ? ` (${firsts.join(', ')})` : '';
  const example = possibility.example ? ` For example${about}: ${possibility.example}.` : '';
  return {
    kind: isGain ? 'access-widened' : 'access-narrowed',
    message: `${subject} ${isGain ? 'can now' : 'can no longer'} ${deed}.${example}`,
  };
}

export function accessInWords(changes: AccessChange[]): PartialChange[] {
  const single = changes.map(
    ({ who, action, ...change }): Group => ({ ...change, who: [who], actions: [action] }),
  );
  return merged(merged(merged(single, 'fields'), 'actions'), 'who').map(noteOf);
}
