import pg from 'pg';

const GATHER_MS = 25;
const RECONNECT_MS = 1000;
/** A notification's payload must stay under 8,000 bytes. */
const MESSAGES_PER_NOTIFICATION = 50;

/**
 * Carries short messages between the processes on one database. They are sent after the commit
 * and in batches, because NOTIFY inside a transaction makes all commits queue for one lock.
 */
export class Channel {
  private readonly listeners = new Set<(message: string) => void>();
  private readonly outgoing = new Set<string>();
  private client: pg.Client | undefined;
  private flushing: NodeJS.Timeout | undefined;
  private reconnecting: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly pool: pg.Pool,
    private readonly config: pg.ClientConfig,
    private readonly name: string,
  ) {}

  publish(message: string): void {
    this.outgoing.add(message);
    this.flushing ??= setTimeout(() => void this.flush(), GATHER_MS);
  }

  subscribe(listener: (message: string) => void): () => void {
    this.listeners.add(listener);
    if (!this.client) void this.listen();
    return () => this.listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.reconnecting);
    await this.flush();
    await this.client?.end();
  }

  private async flush(): Promise<void> {
    clearTimeout(this.flushing);
    this.flushing = undefined;
    const messages = [...this.outgoing];
    this.outgoing.clear();
    while (messages.length > 0) {
      const payload = messages.splice(0, MESSAGES_PER_NOTIFICATION).join('\n');
      await this.pool
        .query('SELECT pg_notify($1, $2)', [this.name, payload])
        .catch(() => undefined);
    }
  }

  private async listen(): Promise<void> {
    const client = new pg.Client(this.config);
    this.client = client;
    const startOver = () => {
      if (this.closed || this.client !== client) return;
      clearTimeout(this.reconnecting);
      void client.end();
      this.reconnecting = setTimeout(() => void this.listen(), RECONNECT_MS);
    };
    client.on('error', startOver).on('notification', ({ payload = '' }) => {
      for (const message of payload.split('\n'))
        for (const listener of this.listeners) listener(message);
    });
    await client
      .connect()
      .then(() => client.query(`LISTEN ${pg.escapeIdentifier(this.name)}`))
      .catch(startOver);
  }
}
