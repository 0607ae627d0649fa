import type { Expression, Node } from '../../core/expression/tree.ts';
import { findNamed, type Named } from '../../core/model/model.ts';
import { constantsUsedBy } from '../constants.ts';
import { ALWAYS, conditionOf } from '../logic/nodes.ts';
import { capitalized, code, theNamed } from '../words.ts';
import {
  type Comparison,
  isExpression,
  type PartialChange,
  type Possibility,
} from './comparison.ts';
import type { Kept, Pair } from './pairs.ts';
import { fingerprint } from './translation.ts';

/** The old and the new value of each key that an author writes. Old values use the new names. */
export type Facets = Record<string, [unknown, unknown]>;

const LONGEST_SHOWN = 200;

/** Marks text with `{{ }}`, which could not otherwise be told from a list. */
export const asText = (parts: readonly unknown[] | undefined) => parts && { parts };

export function facetsOf<Item>({ from, to }: Kept<Item>, ...keys: (keyof Item & string)[]): Facets {
  return Object.fromEntries(keys.map((key) => [key, [from[key], to[key]]]));
}

/** The label and help of an item. A label that only changed with the item's name is left out. */
export function wordingOf(pair: Kept<Named>): Facets {
  return pair.from.name === pair.to.name ? facetsOf(pair, 'label', 'help') : facetsOf(pair, 'help');
}

function written(value: unknown): string {
  if (isExpression(value)) return value.source;
  if (Array.isArray(value))
    return value
      .map((item) => (Array.isArray(item) ? `[${written(item)}]` : written(item)))
      .join(', ');
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  if ('parts' in value && Array.isArray(value.parts))
    return value.parts
      .map((part) =>
        typeof part === 'string' ? part : `{{ ${part.env ? `env.${part.env}` : written(part)} }}`,
      )
      .join('');
  const entries = Object.entries(value).filter(
    ([key, own]) => key !== 'position' && written(own) !== '',
  );
  return `{ ${entries.map(([key, own]) => `${key}: ${written(own)}`).join(', ')} }`;
}

export function shown(value: unknown): string {
  const text = written(value);
  return text === ''
    ? 'none'
    : code(text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);
}

/** Explains why a value has changed although its text has not. */
function causeOf({ old, next }: Comparison, value: unknown): string {
  const constants = [...constantsUsedBy(value)].filter((name) => {
    const [before, after] = [findNamed(old.constants, name), findNamed(next.constants, name)];
    return before && after && fingerprint(before.value.root) !== fingerprint(after.value.root);
  });
  return constants.length > 0 ? theNamed('constant', constants) : 'what it reads';
}

export function alteration(comparison: Comparison, before: unknown, after: unknown): string {
  if (written(before) === written(after)) return `changes with ${causeOf(comparison, after)}`;
  if (shown(before) === shown(after)) return 'changes';
  if (written(before) === '') return `is now ${shown(after)}`;
  return written(after) === ''
    ? `is no longer ${shown(before)}`
    : `changes from ${shown(before)} to ${shown(after)}`;
}

export async function* facetChanges(
  comparison: Comparison,
  subject: string,
  facets: Facets,
): AsyncIterable<PartialChange> {
  for (const [key, [before, after]] of Object.entries(facets)) {
    if (await comparison.isAlike(before, after)) continue;
    const message = `The ${code(key)} of ${subject} ${alteration(comparison, before, after)}.`;
    yield { kind: 'changed', message };
  }
}

/** Reports that an item is added, removed or renamed. `loss` says what its removal destroys. */
export function* existenceChanges(
  noun: string,
  { from, to }: Pair<{ name: string }>,
  more: { of?: string; loss?: string; detail?: string } = {},
): Iterable<PartialChange> {
  const subject = capitalized(
    `the ${noun} ${code((from ?? to)?.name ?? '')}${more.of ? ` of ${more.of}` : ''}`,
  );
  const detail = more.detail ? `: ${more.detail}` : '';
  if (!from) yield { kind: 'added', message: `${subject} is new${detail}.` };
  else if (!to && more.loss)
    yield { kind: 'data-loss', message: `${subject} is removed, and ${more.loss}.` };
  else if (!to) yield { kind: 'removed', message: `${subject} is removed.` };
  else if (from.name !== to.name)
    yield { kind: 'renamed', message: `${subject} becomes ${code(to.name)}.` };
}

function forExample(possibility: Possibility): string {
  return typeof possibility === 'object' && possibility.example
    ? ` For example: ${possibility.example}.`
    : '';
}

export interface ConditionChange {
  /** The old condition and the new one. The old one has not been translated yet. */
  conditions: [Node, Node];
  known?: Node;
  /** What it means that the condition holds in more cases, and in fewer. */
  wider: string;
  narrower: string;
  cause: string;
}

/** Reports whether a changed condition holds in more cases, in fewer, or both. */
export async function* widenedOrNarrowed(
  comparison: Comparison,
  subject: string,
  change: ConditionChange,
): AsyncIterable<PartialChange> {
  const { conditions, known = ALWAYS, wider, narrower, cause } = change;
  const [before, after] = [comparison.translation.node(conditions[0]), conditions[1]];
  const gain = await comparison.exceeds(after, before, known);
  const loss = await comparison.exceeds(before, after, known);
  const start = capitalized(subject);
  for (const [possibility, effect] of [
    [gain, wider],
    [loss, narrower],
  ] as const)
    if (typeof possibility === 'object')
      yield { kind: 'changed', message: `${start} ${effect}: ${cause}.${forExample(possibility)}` };
  if (gain === 'undecided' || loss === 'undecided')
    yield {
      kind: 'changed',
      message: `${start} may behave differently: ${cause}. What that does could not be decided.`,
    };
}

/** For a `when` or a `where`, whose absence means "always". */
export function conditionChanges(
  comparison: Comparison,
  subject: string,
  [key, before, after]: [string, Expression | undefined, Expression | undefined],
  verb: string,
  known?: Node,
): AsyncIterable<PartialChange> {
  return widenedOrNarrowed(comparison, subject, {
    conditions: [conditionOf(before), conditionOf(after)],
    known,
    wider: `${verb} in more cases`,
    narrower: `${verb} in fewer cases`,
    cause: `its ${code(key)} ${alteration(comparison, before, after)}`,
  });
}
