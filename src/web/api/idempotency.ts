// When the answer to a write is lost, the browser cannot know whether the write was stored. So every
// attempt at one write goes under the same Idempotency-Key until one is answered, and the server
// stores at most one request for each key. If the person has changed the request meanwhile, the
// server answers KEY_REUSED, and repeating the earlier attempts finds out which of them it stored.

import { useState } from 'react';
import { t } from '../messages/catalogue.ts';
import { ApiError, hasCode, randomKey, send } from './client.ts';
import type { RouteRequest } from './request.ts';

/** The attempts at one write that got no answer. At most one of them was stored. */
export interface Unanswered<Request = RouteRequest> {
  key: string;
  requests: Request[];
}

export interface Stored<Result, Request = RouteRequest<Result>> {
  result: Result;
  /** Set if the server had stored this earlier, different attempt, and so not the latest. */
  earlier?: Request;
}

/** The prefix tells the server that the key is random, so a visitor keeps it on another network. */
export const newKey = () => `web-${randomKey()}`;

/** Whether a write that failed in this way may have been stored all the same. */
export function isUnanswered(error: unknown): boolean {
  if (!(error instanceof ApiError) || error.status === 0) return true;
  // An error of the specification's own is a refusal, whatever status its author gave it.
  return (
    error.status >= 500 &&
    !(error.faults[0]?.authored && !['INTERNAL', 'UNAVAILABLE'].includes(error.code))
  );
}

/** Adds a sentence to what an error tells the person. */
function withAdvice(error: unknown, message: string): ApiError {
  const { status, code, faults } =
    error instanceof ApiError ? error : { status: 0, code: 'UNAVAILABLE', faults: [] };
  return new ApiError(status, code, [...faults, { code, field: null, message, authored: true }]);
}

function isSame(a: RouteRequest, b: RouteRequest): boolean {
  const text = ({ method, path, body }: RouteRequest) => JSON.stringify([method, path, body]);
  return text(a) === text(b);
}

async function findStored<Result, Request extends RouteRequest<Result>>(
  { key, requests }: Unanswered<Request>,
  position = 0,
): Promise<Stored<Result, Request>> {
  const attempt = requests[position] as Request;
  try {
    const result = await send(attempt, { idempotencyKey: key });
    return { result, earlier: position > 0 ? attempt : undefined };
  } catch (error) {
    if (!hasCode(error, 'KEY_REUSED') || position + 1 === requests.length) throw error;
    return findStored({ key, requests }, position + 1);
  }
}

/**
 * Sends `next` unless one of the `unanswered` attempts was stored. `remember` is given what to pass
 * as `unanswered` next time. The caller forgets that once it has dealt with the result.
 */
export async function sendOnce<Result, Request extends RouteRequest<Result> = RouteRequest<Result>>(
  next: Request,
  unanswered: Unanswered<Request> | undefined,
  remember: (unanswered: Unanswered<Request> | undefined) => void,
): Promise<Stored<Result, Request>> {
  const others = unanswered?.requests.filter((earlier) => !isSame(earlier, next)) ?? [];
  const attempts = { key: unanswered?.key ?? newKey(), requests: [next, ...others] };
  // Before sending, since the page may be reloaded while the request is under way.
  remember(attempts);
  try {
    return await findStored(attempts);
  } catch (error) {
    if (isUnanswered(error)) throw withAdvice(error, t.writes.unanswered);
    remember(unanswered);
    throw error;
  }
}

interface WriteOptions<Result> {
  /** Writes with the same scope are attempts at the same thing. By default it is the path. */
  scope?: string;
  /** Given what was stored, says what is still to be sent, if anything. */
  followUp?: (stored: Stored<Result>) => Promise<RouteRequest<Result> | undefined>;
}

/** Sends writes that have no draft. Their keys are kept for as long as the component is shown. */
export function useWrite() {
  const [unanswered] = useState(() => new Map<string, Unanswered | undefined>());

  return async function write<Result>(
    next: RouteRequest<Result>,
    options: WriteOptions<Result> = {},
  ) {
    const { scope = next.path, followUp = async ({ earlier }) => earlier && next } = options;
    // The attempts of one scope are at the same thing, and so have the same kind of result.
    const earlier = () => unanswered.get(scope) as Unanswered<RouteRequest<Result>> | undefined;
    const attempt = (sent: RouteRequest<Result>) =>
      sendOnce<Result>(sent, earlier(), (all) => unanswered.set(scope, all));

    const isRepeat = unanswered.get(scope) !== undefined;
    let stored = await attempt(next);
    const remaining = isRepeat ? await followUp(stored) : undefined;
    unanswered.delete(scope);
    if (remaining) stored = await attempt(remaining);
    unanswered.delete(scope);
    return stored.result;
  };
}

/** Adds an item to a list. One that an earlier attempt added with other values makes way for it. */
export function useAddItem(removal: (id: string) => RouteRequest) {
  const write = useWrite();
  return <Item extends { id: string }>(next: RouteRequest<Item>) => {
    return write(next, {
      async followUp({ result, earlier }) {
        if (!earlier) return undefined;
        await send(removal(result.id)).catch((error: unknown) => {
          if (!hasCode(error, 'NOT_FOUND')) throw error;
        });
        return next;
      },
    });
  };
}
