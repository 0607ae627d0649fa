import { refusal } from '../../core/errors.ts';
import { suggestion } from '../../core/suggest.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { isStorable } from '../../core/values/text.ts';
import { isValues, own, type Value, type Values } from '../../core/values/value.ts';
import type { Client } from '../../engine/client.ts';
import type { Offer } from './tools.ts';

interface Arguments {
  id: string;
  values?: Values;
  where?: string;
  q?: string;
  sort?: string;
  after?: string;
  limit?: number;
  version?: number;
  count?: boolean;
  dryRun?: boolean;
}

/** By the type of an argument's schema: how it is read, and what it must be. */
const READERS: Record<string, [(given: Value) => unknown, string]> = {
  string: [
    (given) => (typeof given === 'string' && isStorable(given) ? given : undefined),
    'text without NUL',
  ],
  boolean: [(given) => (typeof given === 'boolean' ? given : undefined), 'true or false'],
  object: [(given) => (isValues(given) ? given : undefined), 'an object'],
  integer: [
    (given) => {
      const number = given instanceof Decimal && given.fits(0) ? given.toInteger() : undefined;
      return Number.isSafeInteger(number) ? number : undefined;
    },
    'a whole number',
  ],
};

/** What is inside `values` is left to the engine, which has the codes for it. */
function readArguments({ accepted }: Offer, given: Values): Arguments {
  const read: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    const reader = READERS[String(own(accepted, name)?.type)];
    // A misspelt `dryRun` or `where` must not be taken for none.
    if (!reader) {
      const help = suggestion(name, Object.keys(accepted)) ?? '';
      throw refusal(
        'BAD_REQUEST',
        `There is no argument \`${name.slice(0, 100)}\`. ${help}`.trim(),
      );
    }
    if (value === null) continue;
    read[name] = reader[0](value);
    if (read[name] === undefined)
      throw refusal('BAD_REQUEST', `\`${name}\` must be ${reader[1]}.`, name);
  }
  if (accepted.id && read.id === undefined) throw refusal('BAD_REQUEST', '`id` is missing.', 'id');
  return read as unknown as Arguments;
}

export async function invoke(client: Client, offer: Offer, given: Values): Promise<object> {
  const { kind, entity, action } = offer.operation;
  const { id, values = {}, ...options } = readArguments(offer, given);
  switch (kind) {
    case 'list':
      return client.list(entity, options);
    case 'read':
      return client.get(entity, id);
    case 'history':
      return client.history(entity, id, options);
    case 'create':
      return client.create(entity, values, options);
    case 'update':
      return client.update(entity, id, values, options);
    case 'delete':
      return client.delete(entity, id, options).then(() => ({ id }));
    case 'do':
      return client.do(entity, id, action, values, options);
    case 'comments':
      return client.comments(entity, id, options);
    case 'comment':
      return client.comment(entity, id, values.text as string);
  }
}
