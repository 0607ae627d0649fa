import { refusal } from '../core/errors.ts';
import { type Message, sentences } from '../core/messages/catalogue.ts';
import { suggestionMessage } from '../core/suggest.ts';

// A program in plain JavaScript has no types to keep it from a misspelt `where` or a numeric id.

type Kind = 'string' | 'number' | 'boolean';

export const PAGE_OPTIONS = { limit: 'number', after: 'string' } as const;
export const LIST_OPTIONS = {
  where: 'string',
  q: 'string',
  sort: 'string',
  count: 'boolean',
  ...PAGE_OPTIONS,
} as const;
export const WRITE_OPTIONS = { version: 'number', dryRun: 'boolean', form: 'string' } as const;

function requireKind(name: string, value: unknown, kind: Kind): void {
  if (typeof value !== kind)
    throw refusal('BAD_REQUEST', (m) => m.requests.wrongKind(name, kind), name);
}

export function requireTexts(named: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(named)) requireKind(name, value, 'string');
}

/** Gives the options without those that are null, such as the `next` of a last page. */
export function checkedOptions<Options extends object>(
  options: Options | undefined,
  kinds: Record<keyof Options, Kind>,
): Partial<Options> {
  if (typeof (options ?? {}) !== 'object')
    throw refusal('BAD_REQUEST', (m) => m.requests.optionsNoObject);
  const given = Object.entries(options ?? {}).filter(([, value]) => (value ?? null) !== null);
  const known = Object.keys(kinds);
  for (const [name, value] of given) {
    if (!known.includes(name)) {
      const unknown: Message = (m) => m.requests.unknownOption(name.slice(0, 100));
      throw refusal('BAD_REQUEST', sentences(unknown, suggestionMessage(name, known)));
    }
    requireKind(name, value, kinds[name as keyof Options]);
  }
  return Object.fromEntries(given) as Partial<Options>;
}
