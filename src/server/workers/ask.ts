import { refusal } from '../../core/errors.ts';
import { DELIVERY_KINDS, type DeliveryKind } from '../../core/model/call-kinds.ts';
import type { Attempt, Question } from '../../engine/calls/delivery.ts';
import { messagesOf } from '../../engine/context.ts';
import { logError } from '../log.ts';
import type { Site } from '../site.ts';
import { runCode } from './code.ts';
import { sendHttp } from './http.ts';

/** Under `dev`: the questions that wait for the author, or whose answer waits for the step to be taken again. */
export const heldQuestions = new Map<
  string,
  { question: Question; at: number; answer?: Attempt }
>();

function answerByAuthor({ app }: Site, question: Question): Attempt {
  const key = `${question.call}.${question.record}`;
  const answer = heldQuestions.get(key)?.answer;
  if (answer) {
    heldQuestions.delete(key);
    return answer;
  }
  heldQuestions.set(key, { question, at: app.clock() });
  throw refusal('WRONG_STATE', (m) => m.deliveries.askWaitsForAuthor);
}

/** Makes the one attempt at a call that a transition asks for. A failure is stored nowhere, so it is logged. */
export async function ask(site: Site, question: Question): Promise<Attempt> {
  const { isAnsweredByAuthor } = DELIVERY_KINDS[question.kind as DeliveryKind];
  if (site.dev && isAnsweredByAuthor) return answerByAuthor(site, question);
  const send = isAnsweredByAuthor ? sendHttp : runCode;
  const attempt = await send(site, question, new AbortController().signal);
  if (attempt.result !== 'success')
    logError(`Asking ${question.call} failed`, attempt.reason?.(messagesOf(site.app)));
  return attempt;
}
