// The messages that processes send one another after a commit. They hold names and ids only.

/** A timer or a call may be due. */
export const WORK_NEWS = 'work';

export const recordNews = (entity: string, id: string, action: string) =>
  `record ${entity} ${id} ${action}`;

export const inboxNews = (person: string) => `inbox ${person}`;

export function readNews(message: string) {
  const [kind, ...parts] = message.split(' ');
  const [first = '', id = '', action = ''] = parts;
  if (kind === 'record') return { kind, entity: first, id, action } as const;
  return kind === 'inbox' ? ({ kind, person: first } as const) : undefined;
}
