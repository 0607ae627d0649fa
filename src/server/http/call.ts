import type { FastifyReply, FastifyRequest } from 'fastify';
import { isAdministrator, type Person, personOf } from '../../core/access/actor.ts';
import { refusal } from '../../core/errors.ts';
import type { Entity } from '../../core/model/entity.ts';
import { suggestion } from '../../core/suggest.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { isStorable } from '../../core/values/text.ts';
import { isValues, own, type Value, type Values } from '../../core/values/value.ts';
import { type App, type Context, entityNamed } from '../../engine/context.ts';
import type { PageRequest } from '../../engine/read/paging.ts';
import type { Site } from '../site.ts';

const LONGEST_TEXT = 4000;

/** One API request with its actor, and strict ways to read what it sent. */
export class Call {
  readonly app: App;

  constructor(
    readonly site: Site,
    readonly context: Context,
    readonly request: FastifyRequest,
    readonly reply: FastifyReply,
  ) {
    this.app = context.app;
  }

  get entity(): Entity {
    return entityNamed(this.app, this.param('entity'));
  }

  get id(): string {
    return this.param('id');
  }

  get page(): PageRequest {
    const limit = this.query('limit');
    return {
      limit: limit === undefined ? undefined : /^\d+$/.test(limit) ? Number(limit) : 0,
      after: this.query('after'),
    };
  }

  person(): Person {
    const person = personOf(this.context.actor);
    if (!person) throw refusal('UNAUTHENTICATED', 'Sign in to do this.');
    return person;
  }

  requireAdministrator(): void {
    if (!isAdministrator(this.person()))
      throw refusal('FORBIDDEN', 'Only an administrator may do this.');
  }

  param(name: string): string {
    const value = (this.request.params as Record<string, string>)[name] ?? '';
    if (!isStorable(value)) throw refusal('NOT_FOUND', 'There is nothing at this address.');
    return value;
  }

  /** A misspelt `dryRun` or `where` must not be taken for none. */
  allowQuery(known: readonly string[]): void {
    for (const name of Object.keys(this.request.query as object)) {
      if (known.includes(name)) continue;
      throw refusal(
        'BAD_REQUEST',
        `There is no parameter \`${name.slice(0, 100)}\` here. ${suggestion(name, known) ?? ''}`.trim(),
      );
    }
  }

  query(name: string): string | undefined {
    const value = own(this.request.query as Record<string, unknown>, name);
    if (value === undefined || (typeof value === 'string' && isStorable(value))) return value;
    throw refusal('BAD_REQUEST', `\`${name}\` must be given once, as text without NUL.`, name);
  }

  flag(name: string): boolean {
    const value = this.query(name) ?? 'false';
    if (value !== 'true' && value !== 'false')
      throw refusal('BAD_REQUEST', `\`${name}\` is true or false.`, name);
    return value === 'true';
  }

  get body(): Values {
    const body = this.request.body === undefined ? {} : (this.request.body as Value);
    if (body === (this.request.raw as unknown) || !isValues(body)) {
      throw refusal('BAD_REQUEST', 'The body must be a JSON object.');
    }
    return body;
  }

  optionalText(name: string): string | undefined {
    const value = own(this.body, name) ?? undefined;
    if (
      value === undefined ||
      (typeof value === 'string' && value.length <= LONGEST_TEXT && isStorable(value))
    )
      return value;
    throw refusal(
      'BAD_REQUEST',
      `\`${name}\` must be text of at most ${LONGEST_TEXT} characters.`,
      name,
    );
  }

  integer(name: string): number | undefined {
    const value = own(this.body, name) ?? undefined;
    if (value === undefined || (value instanceof Decimal && value.fits(0)))
      return value?.toInteger();
    throw refusal('BAD_REQUEST', `\`${name}\` must be a whole number.`, name);
  }

  text(name: string): string {
    const value = this.optionalText(name);
    if (!value) throw refusal('BAD_REQUEST', `\`${name}\` is missing.`, name);
    return value;
  }
}

export interface Route {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  path: string;
  query?: readonly string[];
  /** For an address that another party fills in, and may add to. */
  anyQuery?: boolean;
  /** Whether a visitor's request counts towards `VISITOR_WRITES_PER_MINUTE`. */
  stores?: boolean;
  /** Gives the JSON to send, or nothing for 204. */
  handle(call: Call): unknown;
}

export const PAGE_QUERY = ['limit', 'after'];
