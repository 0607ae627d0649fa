import { memoize } from '../memo.ts';
import type { Model, Role } from '../model/model.ts';

// A link role is one with `byLink`. Whoever presents a link's secret holds that role, for the one
// record that the link was made for. Grants know that record as `linked`.

export const LINKED = 'linked';

/** The page that a link opens. The secret follows after `#`, which browsers do not send. */
export const LINK_PAGE = '/_/link';

/** Tells a link's secret from an API token, which starts with `nf_`. */
export const SECRET_PREFIX = 'nfl_';

/** What a valid link gives its holder. */
export interface HeldLink {
  role: string;
  entity: string;
  /** The id of the linked record. */
  id: string;
}

export type LinkRole = Role & Required<Pick<Role, 'byLink'>>;

export const linkRolesOf = memoize((model: Model) =>
  model.roles.filter((role): role is LinkRole => role.byLink !== undefined),
);

/** Whether records of this entity can have links. */
export const isLinkable = (model: Model, entity: string) =>
  linkRolesOf(model).some(({ byLink }) => byLink.entity === entity);

// `link(record, 'role')` is evaluated inside a write, but nothing that a write stores may hold a
// secret. So it gives an address with a placeholder, which is exchanged for a secret on the way out.
// The placeholder holds a random stamp of its write, so that no text of a user's can pass for one.
// One that is never exchanged is a link that has ended.

/** The text before and after the record's id. No encoding of a URL, a form or JSON changes it. */
export function placeholderAround(stamp: string | undefined, role: string): [string, string] {
  return [`unsent.${stamp ?? 'none'}.${role}.`, '.end'];
}

/** Finds placeholders, with their role and record as groups: those of one write, or of any. */
export const placeholderPattern = (stamp = '[\\w-]+') =>
  new RegExp(`unsent\\.${stamp}\\.(\\w+)\\.([\\w-]+)\\.end`, 'g');
