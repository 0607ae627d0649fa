import { Refusal } from '../../core/errors.ts';
import { clientFor } from '../../engine/client.ts';
import { type Request, replaceNames } from '../scenario.ts';
import { compareRecord } from './compare.ts';
import { type Mismatch, refusalMismatch } from './mismatch.ts';
import type { Stage } from './stage.ts';

const SUBJECT = 'This step';

export async function playRequest(stage: Stage, request: Request): Promise<Mismatch[]> {
  const { error: expected } = request;
  try {
    const mismatches = await send(stage, request);
    if (!expected) return mismatches;
    return [{ code: 'missing-error', subject: SUBJECT, expected, actual: 'success' }];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const codes = [error.code, ...error.errors.map(({ code }) => code)];
    return expected && codes.includes(expected) ? [] : [refusalMismatch(SUBJECT, expected, error)];
  }
}

async function send(stage: Stage, request: Request): Promise<Mismatch[]> {
  const actor = await stage.actorFor(request.as);
  const client = clientFor(stage.app, () => actor);
  const { entity } = request;
  if (request.kind === 'create') {
    const view = await client.create(entity, stage.values(request.values));
    if (request.name) stage.ids.set(request.name, view.id);
    return compareRecord(stage, view, request.checks);
  }
  if (request.kind === 'list') {
    const where = request.where && replaceNames(request.where, (name) => `'${stage.idOf(name)}'`);
    const { count } = await client.list(entity, { where, limit: 1, count: true });
    if (request.count === undefined || request.count === count) return [];
    const subject = `The number of ${entity} records`;
    return [{ code: 'wrong-count', subject, expected: `${request.count}`, actual: `${count}` }];
  }
  const id = stage.idOf(request.record);
  switch (request.kind) {
    case 'read':
      return compareRecord(stage, await client.get(entity, id), request.checks);
    case 'update': {
      const view = await client.update(entity, id, stage.values(request.values));
      return compareRecord(stage, view, request.checks);
    }
    case 'do': {
      const view = await client.do(entity, id, request.transition, stage.values(request.input));
      return compareRecord(stage, view, request.checks);
    }
    case 'delete':
      await client.delete(entity, id);
      return [];
    case 'comment':
      //COMMENT
      return [];
  }
}
