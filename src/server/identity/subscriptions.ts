import { refusal } from '../../core/errors.ts';
import { type Context, contextOf } from '../../engine/context.ts';
import { calendarScreen, eventsOfScreen } from '../../engine/documents/screen-events.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { findCredential, holderOf, issue } from './credentials.ts';

// A calendar program cannot sign in, so its address holds a secret. That is a credential which is
// named after one calendar screen, and opens nothing else.

export async function subscriptionsOf({ reader, now }: Context, person: string) {
  const rows = await credentialsTable.heldBy(reader, person, 'calendar', now);
  return rows.map(({ name, created_at }) => ({ screen: name as string, createdAt: created_at }));
}

export async function unsubscribe(writing: WriteContext, person: string, screen: string) {
  const { transaction, now } = writing;
  for (const { name, hash } of await credentialsTable.heldBy(transaction, person, 'calendar', now))
    if (name === screen) await credentialsTable.remove(transaction, hash);
}

export async function subscribe(writing: WriteContext, person: string, screen: string) {
  const { app, transaction } = writing;
  await calendarScreen(writing, screen);
  await unsubscribe(writing, person, screen);
  const secret = await issue(app, transaction, 'calendar', person, { name: screen });
  return { url: `${app.origin}/api/calendars/${secret}.ics` };
}

/** The events that the holder of an address reads now. */
export async function readSubscription({ app, reader }: Context, file: string) {
  const credential = { kind: 'calendar', secret: file.replace(/\.ics$/, '') } as const;
  const person = await holderOf(app, credential);
  const screen = person && (await findCredential(app, reader, credential))?.name;
  if (!person || !screen) throw refusal('NOT_FOUND', (m) => m.documents.subscriptionEnded);
  return eventsOfScreen(contextOf(app, person, reader), screen);
}
