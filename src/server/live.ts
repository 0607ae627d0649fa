import type { ServerResponse } from 'node:http';
import { type Actor, personOf, withinOf } from '../core/access/actor.ts';
import { memberRolesOf } from '../core/access/membership.ts';
import { permissionsOf } from '../core/access/permissions.ts';
import type { LiveEvent } from '../core/api/application.ts';
import type { EVENT_ROUTES } from '../core/api/routes/application.ts';
import { Refusal, refusal } from '../core/errors.ts';
import { findNamed } from '../core/model/model.ts';
import type { Row } from '../core/values/value.ts';
import { memberRolesWithin } from '../engine/access/member-roles.ts';
import { grantsOn } from '../engine/access/row-access.ts';
import { type ChangeEvent, parseChangeEvent, type RecordEvent } from '../engine/change-events.ts';
import { type Context, contextOf } from '../engine/context.ts';
import { rowBefore } from '../engine/read/earlier-row.ts';
import { findRecord, readableIds } from '../engine/read/get.ts';
import { refreshConstants } from '../engine/revision.ts';
import { authenticate } from './http/api.ts';
import type { ApiRequest } from './http/api-request.ts';
import type { Handlers } from './http/handlers.ts';
import { startStream } from './http/stream.ts';
import { logError } from './log.ts';
import type { Site } from './site.ts';

const GATHER_MS = 150;
const HEARTBEAT_MS = 25_000;
const STREAMS_PER_CALLER = 30;
const STREAMS_PER_PROCESS = 5000;
/** Beyond this many records at once, a browser is told to read the whole entity again. */
const MOST_SINGLE_EVENTS = 20;
const LARGEST_BACKLOG = 256 * 1024;

/** A changed record. Its earlier values are loaded at most once, however many streams need them. */
type Change = RecordEvent & { earlier?: Promise<Row> };

interface Stream {
  caller: string;
  actor: Actor;
  /** See `rolesInOrganisation`. */
  rolesWithin: string;
  response: ServerResponse;
  identify(): Promise<Actor>;
}

/** The member roles held where a stream is narrowed to. They can change while the actor does not. */
async function rolesInOrganisation(context: Context): Promise<string> {
  const [within, among] = [withinOf(context.actor), personOf(context.actor)?.memberRoles];
  return within && among ? (await memberRolesWithin(context, among, within)).join() : '';
}

/** Server-sent events. They carry ids alone, and only of records that their receiver reads, or just did. */
export class LiveUpdates {
  private readonly streams = new Set<Stream>();
  private readonly gathered = new Set<string>();
  private readonly heartbeat = setInterval(() => this.gather('heartbeat'), HEARTBEAT_MS).unref();
  private flushing: NodeJS.Timeout | undefined;
  private unsubscribe: (() => void) | undefined;

  readonly handlers: Handlers<typeof EVENT_ROUTES> = {
    'GET /api/events': (call) => this.open(call),
  };

  constructor(private readonly site: Site) {
    this.follow();
  }

  get size(): number {
    return this.streams.size;
  }

  /** Listens to the database that the site has now. */
  follow(): void {
    this.unsubscribe?.();
    this.unsubscribe = this.site.app.database.subscribe((message) => this.gather(message));
  }

  reload(): void {
    for (const stream of this.streams) send(stream, { kind: 'reload' });
  }

  close(): void {
    clearInterval(this.heartbeat);
    clearTimeout(this.flushing);
    this.unsubscribe?.();
    for (const { response } of this.streams) response.end();
    this.streams.clear();
  }

  private async open({ request, reply, context }: ApiRequest) {
    const { actor } = context;
    const rolesWithin = await rolesInOrganisation(context);
    if (this.size >= STREAMS_PER_PROCESS)
      throw refusal('UNAVAILABLE', (m) => m.limits.noRoomForStream);
    const caller = personOf(actor)?.id ?? request.ip;
    if (
      [...this.streams].filter((stream) => stream.caller === caller).length >= STREAMS_PER_CALLER
    ) {
      throw refusal('RATE_LIMITED', (m) => m.limits.streams(STREAMS_PER_CALLER));
    }
    const response = startStream(reply, 'text/event-stream');
    const stream = {
      caller,
      actor,
      rolesWithin,
      response,
      identify: () => authenticate(this.site.app, request),
    };
    response.write('retry: 2000\n\n');
    if (request.method === 'HEAD') response.end();
    else if (!response.destroyed) this.streams.add(stream);
    response.on('close', () => this.streams.delete(stream));
    return reply;
  }

  private gather(message: string): void {
    if (this.streams.size === 0) return;
    this.gathered.add(message);
    this.flushing ??= setTimeout(() => void this.flush(), GATHER_MS);
  }

  private async flush(): Promise<void> {
    const isHeartbeat = this.gathered.has('heartbeat');
    const changeEvents = [...this.gathered].flatMap((message) => parseChangeEvent(message) ?? []);
    this.gathered.clear();
    for (const stream of this.streams) {
      await this.inform(stream, changeEvents, isHeartbeat).catch((error) => {
        if (!(error instanceof Refusal)) logError('A live update failed', error);
        stream.response.end();
      });
    }
    this.flushing =
      this.gathered.size > 0 ? setTimeout(() => void this.flush(), GATHER_MS) : undefined;
  }

  private async inform(
    stream: Stream,
    changeEvents: ChangeEvent[],
    isHeartbeat: boolean,
  ): Promise<void> {
    if (isHeartbeat) write(stream, ':\n\n');
    const id = personOf(stream.actor)?.id;
    if (id === undefined) return;
    const isAboutThem = (item: ChangeEvent) =>
      ('entity' in item ? item.id : item.kind === 'signOut' && item.person) === id;
    const mayChangeRoles = (item: ChangeEvent) =>
      memberRolesOf(this.site.app.model).some(
        ({ heldThrough }) => 'entity' in item && item.entity === heldThrough?.entity,
      );
    if (isHeartbeat || changeEvents.some((item) => isAboutThem(item) || mayChangeRoles(item))) {
      const actor = await stream.identify();
      const rolesWithin = await rolesInOrganisation(contextOf(this.site.app, actor));
      if (
        JSON.stringify([actor, rolesWithin]) !== JSON.stringify([stream.actor, stream.rolesWithin])
      )
        send(stream, { kind: 'reload' });
      const held = personOf(actor)?.roles;
      const keepsRoles = personOf(stream.actor)?.roles.every((role) => held?.includes(role));
      Object.assign(stream, { actor, rolesWithin });
      if (!held || !keepsRoles) return void stream.response.end();
    }
    if (changeEvents.some((item) => item.kind === 'inbox' && item.person === id))
      send(stream, { kind: 'inbox' });
    const records = changeEvents.filter((item) => 'entity' in item);
    if (records.length > 0) await refreshConstants(this.site.app);
    const context = contextOf(this.site.app, stream.actor);
    for (const entity of new Set(records.map((item) => item.entity))) {
      const ids = await concerning(
        context,
        entity,
        records.filter((item) => item.entity === entity),
      );
      if (ids.length > MOST_SINGLE_EVENTS) send(stream, { kind: 'entity', entity });
      else for (const record of ids) send(stream, { kind: 'record', entity, id: record });
    }
  }
}

/** The change events that this actor may hear of. */
async function concerning(
  context: Context,
  name: string,
  changeEvents: Change[],
): Promise<string[]> {
  const { app, actor } = context;
  const entity = findNamed(app.model.entities, name);
  if (!entity || !permissionsOf(app.model, actor).has(name, 'read')) return [];
  const readable = await readableIds(
    context,
    name,
    changeEvents.map((item) => item.id),
  );
  const ids = new Set<string>();
  for (const item of changeEvents) {
    if (ids.size > MOST_SINGLE_EVENTS) break;
    let isKnown = readable.has(item.id);
    if (isKnown && item.kind === 'comment') {
      isKnown = (await findRecord(context, entity, item.id))?._can.includes('comment') ?? false;
    } else if (!isKnown && item.version > 0) {
      item.earlier ??= rowBefore(app, entity, item.id, item.version);
      isKnown = (await grantsOn(context, entity, await item.earlier, 'read')).length > 0;
    }
    if (isKnown) ids.add(item.id);
  }
  return [...ids];
}

function write({ response }: Stream, text: string): void {
  if (response.writableLength > LARGEST_BACKLOG) response.destroy();
  else if (!response.writableEnded) response.write(text);
}

function send(stream: Stream, event: LiveEvent): void {
  write(stream, `data: ${JSON.stringify(event)}\n\n`);
}
