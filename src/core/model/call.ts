import type { Expression, Template } from '../expression/tree.ts';
import type { Document } from './document.ts';
import type { Assignment } from './lifecycle.ts';
import type { Named } from './model.ts';

export interface Call extends Named {
  /** A call may listen to several entities, so it is checked once for each event. */
  triggers: Trigger[];
  /** In place of triggers. */
  schedule?: Schedule;
  /** The code with which a transition that asks it is refused if it fails. */
  error?: string;
}

/** Scope: `now`, `today`. */
export interface Schedule {
  /** Five fields, read in the application's zone. */
  cron: string;
  when?: Expression;
  action: Trigger['action'];
}

/** Scope: `record`, `before`, `user`, `now`, `today`; `input` on a transition. */
export interface Trigger {
  entity: string;
  /** `create`, `update`, `delete`, `comment` or a transition. */
  event: string;
  /** Set if the transition names the call in `ask`. It is then made first, and never queued. */
  isAsked?: true;
  when?: Expression;
  action: Notify | HttpRequest | CodeCall;
  success?: Handler;
  failure?: Handler;
}

export interface Notify {
  kind: 'notify';
  to: Recipient[];
  subject: Template;
  text: Template;
  attach?: Attachment[];
  /** The sender's display name. */
  from?: Template;
  /** Gives an address. */
  replyTo?: Template;
  /** A role with `signUp`, for which an address without an account is invited. */
  invite?: string;
  /** Set if its mail is never merged with others. */
  isSentAlone?: true;
}

/** `files` gives a file or a list of files. */
export type Attachment = { document: Document } | { files: Expression };

/** `value` gives a User, an address as text, or a list of either. */
export type Recipient = { role: string } | { value: Expression };

export interface HttpRequest {
  kind: 'http';
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  url: SecretTemplate;
  headers: { name: string; value: SecretTemplate }[];
  body?: Payload;
  /** Absent for JSON. */
  format?: 'form';
  /** The name of the variable that holds the signing secret. */
  sign?: string;
  timeoutMilliseconds: number;
  /** Absent for the whole default schedule. */
  attempts?: number;
}

/** Text (with constants already inserted), `{{ env.NAME }}` standing alone, or any other value. */
export type SecretTemplate = (string | { env: string } | Expression)[];

export type Payload =
  | { value: Expression }
  | { list: Payload[] }
  | { entries: { key: string; value: Payload }[] }
  /** A list with `values` once for every item of `each`. Their scope also has `item`. */
  | { each: Expression; values: Payload };

export interface CodeCall {
  kind: 'code';
  /** A path from the specification's folder. */
  module: string;
  export: string;
}

/** Scope of `input`: `record`, `response`, `now`, `today`. */
export interface Handler {
  transition: string;
  input: Assignment[];
}
