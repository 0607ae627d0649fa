import type { Actor } from '../core/access/actor.ts';
import type {
  Comment,
  HistoryItem,
  Paged,
  RecordList,
  RecordView,
  UnreadableView,
} from '../core/api/records.ts';
import { Refusal } from '../core/errors.ts';
import { addComment, readComments } from './comments.ts';
import { type App, type Context, contextOf, entityNamed } from './context.ts';
import { getRecord } from './read/get.ts';
import { readHistory } from './read/history.ts';
import { listRecords } from './read/list.ts';
import { requireCurrent } from './revision.ts';
import { reworded } from './rewording.ts';
import { type Command, write } from './write/write.ts';

type Fields = Record<string, unknown>;
type Written = Promise<RecordView | UnreadableView>;

export interface ClientWriteOptions {
  /** Refuses the write as `STALE` unless the record is at this version. */
  version?: number;
  dryRun?: boolean;
}

/** Reads and writes as one actor, with the values and refusals of the HTTP API. */
export interface Client {
  list(
    entity: string,
    request?: {
      where?: string;
      q?: string;
      sort?: string;
      limit?: number;
      after?: string;
      count?: boolean;
    },
  ): Promise<RecordList>;
  get(entity: string, id: string): Promise<RecordView>;
  history(
    entity: string,
    id: string,
    page?: { limit?: number; after?: string },
  ): Promise<Paged<HistoryItem>>;
  comments(
    entity: string,
    id: string,
    page?: { limit?: number; after?: string },
  ): Promise<Paged<Comment>>;
  comment(entity: string, id: string, text: string): Promise<Comment>;
  create(entity: string, values: Fields, options?: ClientWriteOptions): Written;
  update(entity: string, id: string, values: Fields, options?: ClientWriteOptions): Written;
  delete(entity: string, id: string, options?: ClientWriteOptions): Promise<void>;
  do(
    entity: string,
    id: string,
    transition: string,
    input?: Fields,
    options?: ClientWriteOptions,
  ): Written;
}

/** The actor is looked up for each call, so that a change of roles takes effect at once. */
export function clientFor(app: App, currentActor: () => Actor | Promise<Actor>): Client {
  async function acting<Result>(work: (context: Context) => Promise<Result>): Promise<Result> {
    const context = contextOf(app, await currentActor());
    try {
      await requireCurrent(app);
      return await work(context);
    } catch (error) {
      // A migration may have renamed a column under the query.
      if (!(error instanceof Refusal)) await requireCurrent(app);
      throw error instanceof Refusal ? await reworded(context, error) : error;
    }
  }
  const named = (entity: string) => entityNamed(app, entity);
  const writing = (command: () => Command, { version, dryRun }: ClientWriteOptions = {}) =>
    acting(({ actor }) =>
      write(app, actor, command(), {
        dryRun,
        versions: version === undefined ? undefined : [version],
      }),
    );
  return {
    list: (entity, request) => acting((context) => listRecords(context, named(entity), request)),
    get: (entity, id) => acting((context) => getRecord(context, named(entity), id)),
    history: (entity, id, page) =>
      acting((context) => readHistory(context, named(entity), id, page)),
    comments: (entity, id, page = {}) =>
      acting((context) => readComments(context, named(entity), id, page)),
    comment: (entity, id, text) =>
      acting(({ actor }) => addComment(app, actor, named(entity), id, text)),
    create: (entity, values, options) =>
      writing(() => ({ action: 'create', entity: named(entity), values }), options),
    update: (entity, id, values, options) =>
      writing(() => ({ action: 'update', entity: named(entity), id, values }), options),
    delete: async (entity, id, options) =>
      void (await writing(() => ({ action: 'delete', entity: named(entity), id }), options)),
    do: (entity, id, transition, values, options) =>
      writing(
        () => ({ action: 'transition', entity: named(entity), id, transition, values }),
        options,
      ),
  };
}
