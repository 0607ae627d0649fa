import { BUILT_IN_ERRORS, type Fault, Refusal } from '../core/errors.ts';
import { findNamed } from '../core/model/model.ts';
import type { Context } from './context.ts';
import { render } from './read/render.ts';

/** Gives built-in codes the author's wording, and tells a visitor that signing in may help. */
export async function reworded(context: Context, given: Refusal): Promise<Refusal> {
  const mayNeedSignIn =
    context.actor === 'visitor' && (given.code === 'FORBIDDEN' || given.code === 'NOT_FOUND');
  const { code, message, errors, status } = mayNeedSignIn
    ? new Refusal('UNAUTHENTICATED', 'Sign in to do this.', given.errors)
    : given;
  async function inOwnWords(fault: Fault): Promise<Fault> {
    const own =
      Object.hasOwn(BUILT_IN_ERRORS, fault.code) &&
      !fault.authored &&
      findNamed(context.app.model.errors, fault.code);
    if (!own) return fault;
    const text = await render(context, own.message, { record: null, before: null, input: null });
    return { ...fault, message: text, authored: true, ...(own.help && { help: own.help }) };
  }
  const faults = await Promise.all(errors.map(inOwnWords));
  const whole = await inOwnWords({
    code,
    field: null,
    message,
    authored: errors[0]?.code === code && errors[0].authored,
  });
  const summary =
    code === 'INVALID' && !whole.authored
      ? faults
          .slice(0, 10)
          .map((fault) => fault.message)
          .join(' ')
      : whole.message;
  return new Refusal(code, summary, faults, status);
}
