// Change events are what processes tell one another after a commit. They hold names and ids only.

/** A timer or a call may be due. */
export const WORK_EVENT = 'work';

/** `version` is given if that version may have changed who can read the record. */
export const recordEvent = (entity: string, id: string, version = 0) =>
  `record ${entity} ${id} ${version}`;

export function changesAny(events: Iterable<string>, entity: string): boolean {
  for (const event of events) if (event.startsWith(`record ${entity} `)) return true;
  return false;
}

export const commentEvent = (entity: string, id: string) => `comment ${entity} ${id} 0`;

export const inboxEvent = (person: string) => `inbox ${person}`;

/** One of this person's sign-ins or tokens has ended. */
export const signOutEvent = (person: string) => `signOut ${person}`;

export type RecordEvent = {
  kind: 'record' | 'comment';
  entity: string;
  id: string;
  version: number;
};

export type ChangeEvent = RecordEvent | { kind: 'inbox' | 'signOut'; person: string };

export function parseChangeEvent(message: string): ChangeEvent | undefined {
  const [kind, first = '', id = '', version] = message.split(' ');
  if (kind === 'record' || kind === 'comment')
    return { kind, entity: first, id, version: Number(version) };
  return kind === 'inbox' || kind === 'signOut' ? { kind, person: first } : undefined;
}
