import { type Actor, narrowedTo } from '../../core/access/actor.ts';
import { Refusal } from '../../core/errors.ts';
import { type EffectsEndpoint, effectsEndpointAt } from '../../core/model/endpoint.ts';
import { clientFor } from '../../engine/client.ts';
import { addComment } from '../../engine/comments.ts';
import { editConstants } from '../../engine/constants/edit.ts';
import { contextOf, entityNamed } from '../../engine/context.ts';
import { receive } from '../../engine/endpoints/receive.ts';
import { refusalForCaller } from '../../engine/error-overrides.ts';
import type { Move, Request } from '../scenario.ts';
import { compareRecord } from './compare.ts';
import { countRecords } from './lists.ts';
import { type Mismatch, refusalMismatch } from './mismatch.ts';
import type { Simulation } from './simulation.ts';
import { valuesToSend } from './uploads.ts';

const SUBJECT = 'This step';

/** A step that may be refused. */
export type Refusable = Request | Extract<Move, { kind: 'receive' }>;

export async function playRequest(simulation: Simulation, request: Refusable): Promise<Mismatch[]> {
  const { error: expected } = request;
  let actor: Actor = 'system';
  simulation.coverage?.confirm();
  try {
    if (request.kind !== 'receive') {
      actor = await simulation.actorFor(request.as, request.link);
      if (request.within) actor = narrowedTo(actor, simulation.idOf(request.within));
    }
    const mismatches = await send(simulation, actor, request);
    simulation.coverage?.confirm(actor);
    if (!expected) return mismatches;
    return [{ code: 'missing-error', subject: SUBJECT, expected, actual: 'success' }];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    simulation.coverage?.takeBack();
    // Lists, comments and uploads bypass the client, so the specification's own error messages are
    // applied here.
    const answer = await refusalForCaller(contextOf(simulation.app, actor), error);
    const codes = [answer.code, ...answer.errors.map(({ code }) => code)];
    return expected && codes.includes(expected) ? [] : [refusalMismatch(SUBJECT, expected, answer)];
  }
}

/** Throws if the request is refused. */
export async function send(
  simulation: Simulation,
  actor: Actor,
  request: Refusable,
): Promise<Mismatch[]> {
  if (request.kind === 'receive') {
    const endpoint = effectsEndpointAt(simulation.app.model, request.route);
    await receive(simulation.app, endpoint as EffectsEndpoint, simulation.json(request.body) ?? '');
    return [];
  }
  if (request.kind === 'setConstant') {
    await editConstants(simulation.app, actor, {
      [request.constant]: simulation.value(request.value),
    });
    return [];
  }
  const [{ app }, { entity }] = [simulation, request];
  const client = clientFor(app, () => actor);
  const sender = { simulation, actor, entity };
  if (request.kind === 'create') {
    const view = await client.create(entity, await valuesToSend(sender, request.values), {
      form: request.form,
    });
    if (request.name) simulation.ids.set(request.name, view.id);
    return compareRecord(simulation, view, request.checks);
  }
  if (request.kind === 'list') {
    const count = await countRecords(simulation, actor, entity, request.where);
    if (request.count === undefined || request.count === count) return [];
    const subject = `The number of ${entity} records`;
    return [{ code: 'wrong-count', subject, expected: `${request.count}`, actual: `${count}` }];
  }
  const id = simulation.idOf(request.record);
  switch (request.kind) {
    case 'read': {
      const view = await client.get(entity, id);
      await simulation.coverage?.noteReads(app, actor, entity, [id]);
      return compareRecord(simulation, view, request.checks);
    }
    case 'update': {
      const view = await client.update(entity, id, await valuesToSend(sender, request.values));
      return compareRecord(simulation, view, request.checks);
    }
    case 'do': {
      const input = await valuesToSend(sender, request.input, `${request.transition}.`);
      simulation.answerWith(request.reply);
      const view = await client.do(entity, id, request.transition, input);
      return compareRecord(simulation, view, request.checks);
    }
    case 'delete':
      await client.delete(entity, id);
      return [];
    case 'comment':
      await addComment(app, actor, entityNamed(app, entity), id, simulation.value(request.text));
      return [];
  }
}
