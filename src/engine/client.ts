import { buffer } from 'node:stream/consumers';
import { type Actor, narrowedTo } from '../core/access/actor.ts';
import type { Comment, FileInfo, HistoryItem, Paged } from '../core/api/records.ts';
import type {
  Changes,
  EntityName,
  InputOf,
  NewValues,
  RecordOf,
  TransitionOf,
  Written,
} from '../core/api/typed.ts';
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
import { formAt } from './screens/form.ts';
import { type Action, write } from './write/write.ts';

export interface ClientWriteOptions {
  /** Refuses the write as `STALE` unless the record is at this version. */
  version?: number;
  dryRun?: boolean;
}

/** Reads and writes as one actor, with the values and refusals of the HTTP API. */
export interface Client {
  /** The same client, narrowed to one organisation as by the header `Ninefold-Within`. */
  within(organisation: string): Client;
  list<Name extends EntityName>(
    entity: Name,
    request?: {
      where?: string;
      q?: string;
      sort?: string;
      limit?: number;
      after?: string;
      count?: boolean;
    },
  ): Promise<Paged<RecordOf<Name>> & { count?: number }>;
  get<Name extends EntityName>(entity: Name, id: string): Promise<RecordOf<Name>>;
  history(
    entity: EntityName,
    id: string,
    page?: { limit?: number; after?: string },
  ): Promise<Paged<HistoryItem>>;
  comments(
    entity: EntityName,
    id: string,
    page?: { limit?: number; after?: string },
  ): Promise<Paged<Comment>>;
  comment(entity: EntityName, id: string, text: string): Promise<Comment>;
  /** Stores a file for a field. Write the `id` that it gives into that field. */
  upload(
    entity: EntityName,
    field: string,
    file: { name: string; bytes: Uint8Array },
  ): Promise<FileInfo>;
  file(id: string): Promise<FileInfo & { bytes: Uint8Array }>;
  /** `form` is the address of a form screen, whose `values` and `then` apply. */
  create<Name extends EntityName>(
    entity: Name,
    values: NewValues<Name>,
    options?: ClientWriteOptions & { form?: string },
  ): Promise<Written<Name>>;
  update<Name extends EntityName>(
    entity: Name,
    id: string,
    values: Changes<Name>,
    options?: ClientWriteOptions,
  ): Promise<Written<Name>>;
  delete(entity: EntityName, id: string, options?: ClientWriteOptions): Promise<void>;
  do<Name extends EntityName, Step extends TransitionOf<Name>>(
    entity: Name,
    id: string,
    transition: Step,
    input?: InputOf<Name, Step>,
    options?: ClientWriteOptions,
  ): Promise<Written<Name>>;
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
  function writing(name: string, action: Action, options?: ClientWriteOptions & { form?: string }) {
    const work = (context: Context, entity: Entity) => {
      if (action.action === 'transition') requireTexts({ transition: action.transition });
      const { version, dryRun, form } = checkedOptions(options, WRITE_OPTIONS);
      const versions = version === undefined ? undefined : [version];
      const through = action.action === 'create' && { form: formAt(context, entity, form) };
      return write(app, context.actor, { ...action, ...through, entity }, { dryRun, versions });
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
