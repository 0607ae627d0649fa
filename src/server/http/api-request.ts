import type { FastifyReply, FastifyRequest } from 'fastify';
import { isAdministrator, type Person, personOf } from '../../core/access/actor.ts';
import { refusal } from '../../core/errors.ts';
import { isValues, type Value, type Values } from '../../core/values/value.ts';
import type { App, Context } from '../../engine/context.ts';
import type { Site } from '../site.ts';

/** One API request with its actor. */
export class ApiRequest {
  readonly app: App;

  constructor(
    readonly site: Site,
    readonly context: Context,
    readonly request: FastifyRequest,
    readonly reply: FastifyReply,
  ) {
    this.app = context.app;
  }

  person(): Person {
    const person = personOf(this.context.actor);
    if (!person) throw refusal('UNAUTHENTICATED', (m) => m.accounts.signIn);
    return person;
  }

  requireAdministrator(): void {
    if (!isAdministrator(this.person()))
      throw refusal('FORBIDDEN', (m) => m.accounts.administratorsOnly);
  }

  /** The JSON as it was sent. Handlers read it through their input, which validates it. */
  get body(): Values {
    const body = this.request.body === undefined ? {} : (this.request.body as Value);
    if (body === (this.request.raw as unknown) || !isValues(body)) {
      throw refusal('BAD_REQUEST', (m) => m.input.bodyNoObject);
    }
    return body;
  }
}
