import { createHash } from 'node:crypto';
import type { Actor } from '../../core/access/actor.ts';
import { type BuiltInCode, Refusal, refusal, refusalOf } from '../../core/errors.ts';
import { verbatim } from '../../core/messages/catalogue.ts';
import type { Trigger } from '../../core/model/call.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import { type App, contextOf, messagesOf } from '../context.ts';
import { quotedByCall } from '../erasure/shown.ts';
import { noteLinks } from '../links/unsent.ts';
import { ReaderView } from '../read/render.ts';
import { transact } from '../revision.ts';
import type { Idempotency, Outcome } from '../write/idempotency.ts';
import type { Given } from '../write/steps.ts';
import {
  type Step,
  variablesOf,
  type WriteContext,
  writeContextOf,
} from '../write/write-context.ts';
import {
  type Attempt,
  answerOf,
  enqueue,
  occasionOf,
  type Question,
  responseOf,
} from './delivery.ts';
import { prepare } from './queue.ts';

// A transition with `ask` takes three steps: a rehearsal that is rolled back, the call, which holds no
// lock, and the write itself, which is `STALE` if the record has changed since the rehearsal.

interface Asking {
  call: string;
  idempotency?: Idempotency;
  /** Runs the write path once, with these options added. */
  attempt(options: {
    dryRun?: boolean;
    versions?: number[];
    asking: Pick<Given, 'response' | 'beforeAsking'>;
  }): Promise<Outcome>;
}

interface Rehearsed {
  question: Question;
  step: Step;
  quoted: string[];
  linkStamp?: string;
}

/** A repeated request has the same id, so that its receiver can tell that it is one. */
function idOf(app: App, { call, idempotency }: Asking, record: string): string {
  if (!idempotency) return app.newId();
  const hash = createHash('sha256')
    .update(JSON.stringify([idempotency, call, record]))
    .digest('hex');
  return hash.slice(0, 32).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

async function rehearsed(writing: WriteContext, step: Step, asking: Asking): Promise<Rehearsed> {
  const { app, linkStamp } = writing;
  const { call } = asking;
  const { action } = getNamed(app.model.calls, call).triggers.find(
    ({ entity, event }) => entity === step.entity.name && event === step.action,
  ) as Trigger;
  const [id, variables] = [idOf(app, asking, step.after.id), variablesOf(writing, step)];
  const quoted = await quotedByCall(writing, action, step.entity, variables);
  const payload = JSON.stringify(
    await prepare(action, { writing, step, call, id, variables, quoted, isAsked: true }),
  );
  return {
    question: { id, call, kind: action.kind, ...occasionOf(step), payload },
    step,
    quoted,
    linkStamp,
  };
}

async function failure(app: App, actor: Actor, { question, step }: Rehearsed): Promise<Refusal> {
  const { label, error: code = 'UNAVAILABLE' } = getNamed(app.model.calls, question.call);
  const own = findNamed(app.model.errors, code);
  if (!own) return refusal(code as BuiltInCode, (m) => m.deliveries.askFailed(label));
  const subject = {
    entity: step.entity,
    record: step.after,
    before: step.before,
    others: { input: step.input },
  };
  const message = await (await ReaderView.of(contextOf(app, actor), actor, subject)).text(
    own.message,
  );
  const fault = { code, field: null, message, authored: true, ...(own.help && { help: own.help }) };
  return refusalOf(code, verbatim(message), [fault], own.status);
}

/** Lets administrators see a call that succeeded, above all one whose write was then refused. */
function keep(app: App, { question, quoted }: Rehearsed, reply: Attempt, refused?: Refusal) {
  const { id: _, ...row } = question;
  return transact(app, (transaction) =>
    enqueue(writeContextOf(app, 'system', transaction), {
      ...row,
      status: refused ? 'unapplied' : 'delivered',
      attempts: 1,
      due_at: null,
      quoted: quoted.join(' '),
      answer: answerOf(reply, refused !== undefined),
      reason: refused ? messagesOf(app).deliveries.refusedAfterAsking(refused.code) : null,
    }),
  );
}

export async function askAndWrite(app: App, actor: Actor, asking: Asking): Promise<Outcome> {
  let found: Rehearsed | undefined;
  async function beforeAsking(writing: WriteContext, step: Step) {
    found = await rehearsed(writing, step, asking);
  }
  const earlier = await asking.attempt({ dryRun: true, asking: { beforeAsking } });
  // The request is a repeat, and has been given its first result.
  if (!found) return earlier;
  const { question, step, linkStamp } = found;
  if (!app.ask) throw refusal('UNAVAILABLE', (m) => m.deliveries.cannotAskHere);
  if (linkStamp && question.payload.includes(linkStamp))
    await transact(app, (transaction) =>
      noteLinks(
        { ...writeContextOf(app, 'system', transaction), linkStamp },
        question.id,
        question.payload,
      ),
    );
  const reply = await app.ask(question);
  if (reply.result !== 'success') throw await failure(app, actor, found);
  const versions = [Number(step.after.version)];
  const outcome = await asking
    .attempt({ versions, asking: { response: responseOf(reply) } })
    .catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
  const refused = outcome instanceof Refusal ? outcome : undefined;
  // A write that stands must not be reported as failed because its call could not be noted.
  await keep(app, found, reply, refused).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  if (outcome instanceof Refusal) throw outcome;
  return outcome;
}
