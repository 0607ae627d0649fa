import { randomInt } from 'node:crypto';
import pg from 'pg';
import {
  BACKEND,
  type Backend,
  CONNECT_MS,
  configOf,
  connectToFirst,
  ignore,
  KEEP_ALIVE,
  STANDBY,
  sever,
} from './connect.ts';
import { holdersOf, type LockKey, takeShared } from './locks.ts';
import { unusable, withRemedy } from './remedies.ts';
import { hostsOf } from './url.ts';

// A process's connections to PostgreSQL, and their recovery after a failover.
//
// When packets are dropped silently, a query waits for ever, and a time limit cannot tell that from
// a long migration. So one standing connection asks for a sign of life every second. After ten
// seconds without one, every connection is closed, which fails its query, and the hosts are tried
// again. If the same server is found, it may still hold our former sessions and their locks, so
// those are ended.

const BEAT_MS = 1000;
/** Counted in beats rather than by the clock, so that a busy process does not blame the database. */
const MOST_SILENT_BEATS = 10;

const backends = new WeakMap<pg.ClientBase, Backend>();

/** Behind a pooler, the driver's own `processID` is made up. */
export const backendPid = (client: pg.ClientBase) => backends.get(client)?.pid;

const newTag = (): LockKey => `hashtext('ninefold session'), ${randomInt(2 ** 31)}`;

/** It is a sign of life as well: connections that are open go on working. */
const isRefusedLogin = (error: unknown) =>
  error instanceof pg.DatabaseError && !/^(08|57P)/.test(error.code ?? '');

export class Link {
  private host = '';
  private standing: pg.Client | undefined;
  private readonly clients = new Set<pg.Client>();
  /** Each session holds this lock, by which it can be found once its connection is lost. */
  private tag = newTag();
  private lostTags: LockKey[] = [];
  private prepare: ((client: pg.Client) => Promise<unknown>) | undefined;
  private beating: NodeJS.Timeout | undefined;
  private silentBeats = 0;
  private isAsking = false;
  private isClosed = false;

  private constructor(
    private readonly hosts: string[],
    private readonly acceptsStandby: boolean,
  ) {}

  /** With `onlyReads`, a standby will do if the URL names no other host. */
  static async open(url: string, { onlyReads = false } = {}): Promise<Link> {
    try {
      const hosts = hostsOf(url);
      const link = new Link(hosts, onlyReads && hosts.length === 1);
      await link.connect().catch((error) => link.close().then(() => Promise.reject(error)));
      link.beating = setInterval(() => link.beat(), BEAT_MS).unref();
      return link;
    } catch (error) {
      throw (error as Error).name === 'DatabaseFault' ? error : unusable(withRemedy(error));
    }
  }

  /** Each of its connections goes to the host that was last found, and runs `settings` first. */
  pool(max: number, settings: string[] = [], { pipeline = false } = {}): pg.Pool {
    const link = this;
    class Client extends pg.Client {
      constructor() {
        super({ ...configOf(link.host), pipeline });
        this.setTypeParser(pg.types.builtins.INT8, Number);
        link.track(this.on('error', ignore));
      }
    }
    const onConnect = async (client: pg.ClientBase) => {
      await client.query([KEEP_ALIVE, takeShared(this.tag), ...settings].join('; '));
      const [backend] = (await client.query(BACKEND)).rows;
      if (backend.isStandby && !this.acceptsStandby) throw new Error(STANDBY);
      backends.set(client, backend);
    };
    const options = { Client, onConnect, max, connectionTimeoutMillis: CONNECT_MS };
    return new pg.Pool(options).on('error', ignore);
  }

  /** Runs `prepare` on the standing connection, and on each that takes its place. */
  keepPrepared(prepare: (client: pg.Client) => Promise<unknown>): void {
    this.prepare = prepare;
    const { standing } = this;
    if (standing) prepare(standing).catch(() => sever(standing));
  }

  /** Call this after the pools have ended, since their last queries may need rescuing too. */
  async close(): Promise<void> {
    this.isClosed = true;
    const { standing } = this;
    const impatience = setTimeout(() => standing && sever(standing), BEAT_MS);
    await standing?.end();
    clearTimeout(impatience);
    clearInterval(this.beating);
    for (const client of this.clients) sever(client);
  }

  private track(client: pg.Client): void {
    this.clients.add(client);
    client.once('end', () => {
      this.clients.delete(client);
      if (this.standing === client) this.standing = undefined;
    });
  }

  private async connect(): Promise<void> {
    const { host, client, backend } = await connectToFirst(this.hosts, this.acceptsStandby);
    if (this.isClosed) return sever(client);
    this.host = host;
    for (const other of this.clients) {
      const server = backends.get(other)?.server;
      if (server && server !== backend.server) sever(other);
    }
    this.silentBeats = 0;
    this.track(client);
    try {
      await client.query(takeShared(this.tag));
      // A server that does not allow this ends them in its own time.
      for (const tag of this.lostTags)
        await client
          .query(`SELECT pg_terminate_backend(pid) FROM (${holdersOf(tag)}) lost`)
          .catch((error) => error instanceof pg.DatabaseError || Promise.reject(error));
      this.lostTags = [];
      this.standing = client;
      await this.prepare?.(client);
    } catch (error) {
      sever(client);
      throw error;
    }
    // A program that never closes its database can still end.
    (client as pg.Client & { unref(): void }).unref();
  }

  private beat(): void {
    if (++this.silentBeats > MOST_SILENT_BEATS) this.abandon();
    if (this.isAsking || this.isClosed) return;
    this.isAsking = true;
    const asking = this.standing ? this.standing.query('') : this.connect();
    void asking
      .then(
        () => true,
        ({ cause }) => isRefusedLogin(cause?.[this.hosts.indexOf(this.host)]),
      )
      .then((isAlive) => {
        if (isAlive) this.silentBeats = 0;
        this.isAsking = false;
      });
  }

  private abandon(): void {
    this.silentBeats = 0;
    const isWithSession = (client: pg.Client) => client === this.standing || backends.has(client);
    if ([...this.clients].some(isWithSession)) {
      this.lostTags.push(this.tag);
      this.tag = newTag();
    }
    for (const client of this.clients) sever(client);
  }
}

/** Gives `work` one connection, and closes it afterwards. */
export async function withClient<Result>(
  url: string,
  options: { onlyReads: boolean },
  work: (client: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  const link = await Link.open(url, options);
  const pool = link.pool(1);
  try {
    const client = await pool
      .connect()
      .catch((error) => Promise.reject(unusable(withRemedy(error))));
    return await work(client).finally(() => client.release(true));
  } finally {
    await pool.end();
    await link.close();
  }
}
