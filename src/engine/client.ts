import { buffer } from 'node:stream/consumers';
import { type Actor, narrowedTo } from '../core/access/actor.ts';
import type {
  Comment,
  FileInfo,
  HistoryItem,
  Paged,
  RecordList,
  RecordView,
  UnreadableView,
} from '../core/api/records.ts';
import { inLanguage, Refusal } from '../core/errors.ts';
import type { Entity } from '../core/model/entity.ts';
import {
  checkedOptions,
  LIST_OPTIONS,
  PAGE_OPTIONS,
  requireTexts,
  WRITE_OPTIONS,
} from './client-arguments.ts';
import { addComment, readComments } from './comments.ts';
import { type App, type Context, contextOf, entityNamed, messagesOf } from './context.ts';
import { type Attempted, refusalForCaller } from './error-overrides.ts';
import { openFile, storeUpload } from './files/storage.ts';
import { showRecord } from './guidance/show-record.ts';
import { readHistory } from './read/history.ts';
import { listRecords } from './read/list.ts';
import { requireCurrent } from './revision.ts';
import { type Action, write } from './write/write.ts';

type Fields = Record<string, unknown>;
type Written = Promise<RecordView | UnreadableView>;

export interface ClientWriteOptions {
  /** Refuses the write as `STALE` unless the record is at this version. */
  version?: number;
  dryRun?: boolean;
}

/** Reads and writes as one actor, with the values and refusals of the HTTP API. */
export interface Client {
  /** The same client, narrowed to one organisation as by the header `Ninefold-Within`. */
  within(organisation: string): Client;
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
  /** Stores a file for a field. Write the `id` that it gives into that field. */
  upload(
    entity: string,
    field: string,
    file: { name: string; bytes: Uint8Array },
  ): Promise<FileInfo>;
  file(id: string): Promise<FileInfo & { bytes: Uint8Array }>;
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
  async function contextFor(entity: string): Promise<Context> {
    try {
      requireTexts({ entity });
      return contextOf(app, await currentActor());
    } catch (error) {
      throw error instanceof Refusal ? inLanguage(error, messagesOf(app)) : error;
    }
  }
  async function acting<Result>(
    name: string,
    work: (context: Context, entity: Entity) => Promise<Result>,
    needs: Attempted['needs'] = 'read',
  ): Promise<Result> {
    const context = await contextFor(name);
    try {
      await requireCurrent(app);
      // That may have brought newer constants.
      return await work({ ...context, constants: app.constants }, entityNamed(app, name));
    } catch (error) {
      // A migration may have renamed a column under the query.
      if (!(error instanceof Refusal)) await requireCurrent(app);
      throw error instanceof Refusal
        ? await refusalForCaller(context, error, { entity: name, needs })
        : error;
    }
  }
  function onRecord<Result>(
    name: string,
    id: string,
    work: (context: Context, entity: Entity) => Promise<Result>,
  ): Promise<Result> {
    return acting(name, (context, entity) => {
      requireTexts({ id });
      return work(context, entity);
    });
  }
  function writing(name: string, action: Action, options?: ClientWriteOptions) {
    const work = ({ actor }: Context, entity: Entity) => {
      if (action.action === 'transition') requireTexts({ transition: action.transition });
      const { version, dryRun } = checkedOptions(options, WRITE_OPTIONS);
      const versions = version === undefined ? undefined : [version];
      return write(app, actor, { ...action, entity }, { dryRun, versions });
    };
    return action.action === 'create'
      ? acting(name, work, 'create')
      : onRecord(name, action.id, work);
  }
  return {
    within: (id) => clientFor(app, async () => narrowedTo(await currentActor(), id)),
    list: (name, request) =>
      acting(name, (context, entity) =>
        listRecords(context, entity, checkedOptions(request, LIST_OPTIONS)),
      ),
    get: (name, id) => onRecord(name, id, (context, entity) => showRecord(context, entity, id)),
    history: (name, id, page) =>
      onRecord(name, id, (context, entity) =>
        readHistory(context, entity, id, checkedOptions(page, PAGE_OPTIONS)),
      ),
    comments: (name, id, page) =>
      onRecord(name, id, (context, entity) =>
        readComments(context, entity, id, checkedOptions(page, PAGE_OPTIONS)),
      ),
    comment: (name, id, text) =>
      onRecord(name, id, ({ actor }, entity) => {
        requireTexts({ text });
        return addComment(app, actor, entity, id, text);
      }),
    upload: (name, field, file) =>
      acting(name, (context, entity) => {
        requireTexts({ field, name: file?.name });
        return storeUpload(context, {
          entity,
          field,
          name: file.name,
          content: [Buffer.from(file.bytes)],
        });
      }),
    file: (id) =>
      onRecord('User', id, async (context) => {
        const { file, content } = await openFile(context, id);
        return {
          id,
          name: file.name,
          size: file.size,
          type: file.type,
          bytes: await buffer(content),
        };
      }),
    create: (name, values, options) => writing(name, { action: 'create', values }, options),
    update: (name, id, values, options) => writing(name, { action: 'update', id, values }, options),
    delete: async (name, id, options) =>
      void (await writing(name, { action: 'delete', id }, options)),
    do: (name, id, transition, values, options) =>
      writing(name, { action: 'transition', id, transition, values }, options),
  };
}
