import type { Expression, Type } from '../../core/expression/tree.ts';
import { itemType } from '../../core/expression/types.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { HttpRequest, Payload, SecretTemplate } from '../../core/model/call.ts';
import { getNamed } from '../../core/model/model.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { plainText } from '../../core/values/format.ts';
import { writeJson } from '../../core/values/json.ts';
import { asList, identity, isValues, type Value, type Values } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { messagesOf } from '../context.ts';
import { fillPayload } from '../fill-payload.ts';
import { Presenter } from '../read/presenter.ts';
import { resolve } from '../resolve.ts';
import type { HttpPayload, Unsent } from './delivery.ts';

/** A value in the form that the API gives it out. */
export function outgoing(
  context: Context,
  presenter: Presenter,
  value: Value,
  type: Type,
): unknown {
  if (value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value))
    return value.map((item) => outgoing(context, presenter, item, itemType(type)));
  if (type.kind === 'record') return presenter.reference(type.entity, identity(value) as string);
  if (type.kind === 'file') return presenter.file(value as string);
  if (type.kind === 'line') {
    const field = getNamed(getNamed(context.app.model.entities, type.entity).fields, type.field);
    return presenter.value(writeValue(value, field), field);
  }
  if (type.kind === 'object' && isValues(value)) {
    return Object.fromEntries(
      type.members.map((part) => [
        part.name,
        outgoing(context, presenter, value[part.name] ?? null, part.type),
      ]),
    );
  }
  const isInteger =
    value instanceof Decimal &&
    type.kind === 'number' &&
    type.scale === 0 &&
    !type.currency &&
    !type.currencyPath &&
    value.places === 0;
  return isInteger ? value : plainText(value, type);
}

async function bodyOf(context: Context, body: Payload, variables: Values): Promise<string> {
  const presenter = new Presenter({ ...context, actor: 'system' });
  const json = await fillPayload(body, variables, {
    resolve: (expression, scope) => resolve(context, expression, scope),
    write(value, { root }) {
      // A number that the author wrote out goes as a number, as written.
      const isWrittenNumber = root.kind === 'literal' && !root.constant && value instanceof Decimal;
      return isWrittenNumber ? value : outgoing(context, presenter, value, root.type);
    },
  });
  await presenter.finish();
  return writeJson(json as Value);
}

/** Works out a request's values when its event happens. Environment variables are filled in at sending. */
export async function httpPayload(
  context: Context,
  request: HttpRequest,
  variables: Values,
): Promise<HttpPayload> {
  async function encoded(expression: Expression): Promise<string> {
    const items = asList(await resolve(context, expression, variables));
    return items
      .map((item) => encodeURIComponent(plainText(item, itemType(expression.root.type))))
      .join(',');
  }
  async function fill(template: SecretTemplate): Promise<Unsent> {
    const parts: Unsent = [];
    for (const part of template)
      parts.push(typeof part === 'string' || 'env' in part ? part : await encoded(part));
    return parts;
  }
  const { method, format, sign, timeoutMilliseconds, attempts } = request;
  const url = await fill(request.url);
  const headers: HttpPayload['headers'] = [];
  for (const { name, value } of request.headers) headers.push({ name, value: await fill(value) });
  const body = request.body ? await bodyOf(context, request.body, variables) : null;
  // No encoding stops a value of dots from climbing out of the author's path.
  const path = url
    .map((part) => (typeof part === 'string' ? part : 'x'))
    .join('')
    .replace(/[?#].*/s, '');
  const fault = /\/\.\.?(\/|$)/.test(path)
    ? messagesOf(context.app).deliveries.climbingPath
    : undefined;
  return { method, url, headers, body, format, sign, timeoutMilliseconds, attempts, fault };
}
