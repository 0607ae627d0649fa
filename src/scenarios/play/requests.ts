import type { Actor } from '../../core/access/actor.ts';
import { Refusal } from '../../core/errors.ts';
import { clientFor } from '../../engine/client.ts';
import { addComment } from '../../engine/comments.ts';
import { contextOf, entityNamed } from '../../engine/context.ts';
import { reworded } from '../../engine/rewording.ts';
import type { Request } from '../scenario.ts';
import { compareRecord } from './compare.ts';
import { countRecords } from './lists.ts';
import { type Mismatch, refusalMismatch } from './mismatch.ts';
import type { Stage } from './stage.ts';
import { valuesToSend } from './uploads.ts';

const SUBJECT = 'This step';

export async function playRequest(stage: Stage, request: Request): Promise<Mismatch[]> {
  const { error: expected } = request;
  let actor: Actor = 'visitor';
  stage.coverage?.confirm();
  try {
    actor = await stage.actorFor(request.as);
    const mismatches = await send(stage, actor, request);
    stage.coverage?.confirm(actor);
    if (!expected) return mismatches;
    return [{ code: 'missing-error', subject: SUBJECT, expected, actual: 'success' }];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    stage.coverage?.takeBack();
    // Lists, comments and uploads bypass the client, which would have done this.
    const answer = await reworded(contextOf(stage.app, actor), error);
    const codes = [answer.code, ...answer.errors.map(({ code }) => code)];
    return expected && codes.includes(expected) ? [] : [refusalMismatch(SUBJECT, expected, answer)];
  }
}

/** Throws if the request is refused. */
export async function send(stage: Stage, actor: Actor, request: Request): Promise<Mismatch[]> {
  const [{ app }, { entity }] = [stage, request];
  const client = clientFor(app, () => actor);
  const sender = { stage, actor, entity };
  if (request.kind === 'create') {
    const view = await client.create(entity, await valuesToSend(sender, request.values));
    if (request.name) stage.ids.set(request.name, view.id);
    return compareRecord(stage, view, request.checks);
  }
  if (request.kind === 'list') {
    const count = await countRecords(stage, actor, entity, request.where);
    if (request.count === undefined || request.count === count) return [];
    const subject = `The number of ${entity} records`;
    return [{ code: 'wrong-count', subject, expected: `${request.count}`, actual: `${count}` }];
  }
  const id = stage.idOf(request.record);
  switch (request.kind) {
    case 'read': {
      const view = await client.get(entity, id);
      await stage.coverage?.noteReads(app, actor, entity, [id]);
      return compareRecord(stage, view, request.checks);
    }
    case 'update': {
      const view = await client.update(entity, id, await valuesToSend(sender, request.values));
      return compareRecord(stage, view, request.checks);
    }
    case 'do': {
      const input = await valuesToSend(sender, request.input, `${request.transition}.`);
      const view = await client.do(entity, id, request.transition, input);
      return compareRecord(stage, view, request.checks);
    }
    case 'delete':
      await client.delete(entity, id);
      return [];
    case 'comment':
      await addComment(app, actor, entityNamed(app, entity), id, stage.value(request.text));
      return [];
  }
}
