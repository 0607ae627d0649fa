import { isVisitor, linkOf } from '../core/access/actor.ts';
import { permissionsOf } from '../core/access/permissions.ts';
import { BUILT_IN_ERRORS, type Fault, inLanguage, Refusal, refusalOf } from '../core/errors.ts';
import { findNamed } from '../core/model/model.ts';
import type { Context } from './context.ts';
import { messagesOf } from './context.ts';
import { render } from './read/render.ts';

export interface Attempted {
  entity: string;
  /** The grant that the request needs first. Every action on an existing record needs `read`. */
  needs: 'read' | 'create';
}

/**
 * Whether to tell a visitor to sign in. Where `public` has the grant, they get the ordinary refusal
 * instead.
 */
function mayNeedSignIn({ app, actor }: Context, { code }: Refusal, attempt?: Attempted): boolean {
  // To the holder of a link, `UNAUTHENTICATED` means that the link has ended.
  if (linkOf(actor)) return false;
  if (!isVisitor(actor) || (code !== 'FORBIDDEN' && code !== 'NOT_FOUND')) return false;
  if (!attempt || !permissionsOf(app.model, actor).has(attempt.entity, attempt.needs)) return true;
  return attempt.needs === 'read' && code === 'FORBIDDEN';
}

/**
 * A refusal as its caller gets it: in the application's language, with the author's wording for the
 * built-in codes that they override, and telling a visitor if signing in may help.
 */
export async function refusalForCaller(
  context: Context,
  given: Refusal,
  attempt?: Attempted,
): Promise<Refusal> {
  const refused = mayNeedSignIn(context, given, attempt)
    ? refusalOf('UNAUTHENTICATED', (m) => m.accounts.signIn, given.errors)
    : given;
  const { code, message, errors, status } = inLanguage(refused, messagesOf(context.app));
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
