import type { Entity } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import { suggestion } from '../../core/suggest.ts';
import type { Context } from '../../spec/build/context.ts';
import { quote } from '../../spec/reporter.ts';
import type { Scalar } from '../../spec/yaml/node.ts';

/** What is known at one place in a scenario file, as it is read from top to bottom. */
export interface ReadContext extends Context {
  model: Model;
  /** The application's, which the paths of attachments start from. */
  folder: string;
  /** The people and records named so far. One whose entity was at fault has none. */
  names: Map<string, Entity | undefined>;
}

export interface NamedRecord {
  name: string;
  entity: Entity;
}

type Word = Pick<Scalar, 'value' | 'span'>;

export const NAME = /[\p{L}_][\p{L}\p{N}_-]*/u;
const WHOLE_NAME = new RegExp(`^${NAME.source}$`, 'u');

export function isName(text: string): boolean {
  return WHOLE_NAME.test(text);
}

export function declareName(reading: ReadContext, { value, span }: Word, entity?: Entity): string {
  const { reporter, names } = reading;
  if (!isName(value)) {
    const help =
      'Start with a letter and go on with letters, digits, `_` or `-`. Leave out the `$`.';
    reporter.error(span, 'invalid-name', `${quote(value)} cannot be a name.`, help);
    reporter.suppressUsesOf(value.replace(/^\$/, ''));
  } else if (names.has(value)) {
    reporter.error(span, 'duplicate-name', `${quote(value)} already names a person or a record.`);
  } else names.set(value, entity);
  return value;
}

/** The person or record that `$name` stands for. */
export function resolveName(
  { reporter, names }: ReadContext,
  word?: Word,
): NamedRecord | undefined {
  if (!word) return undefined;
  const name = word.value.replace(/^\$/, '');
  if (!names.has(name)) {
    if (reporter.isExcused(name) || reporter.isFull) return undefined;
    const known = [...names.keys()].map((other) => `$${other}`);
    const help = suggestion(`$${name}`, known) ?? 'Give a `create` step a `name`.';
    const message = `No person or earlier step has the name ${quote(name)}.`;
    return reporter.error(word.span, 'unknown-name', message, help);
  }
  if (name === word.value) {
    const message = 'A person or a record is written with a `$`.';
    return reporter.error(word.span, 'invalid-value', message, `Write ${quote(`$${name}`)}.`);
  }
  const entity = names.get(name);
  return entity && { name, entity };
}

export function resolvePerson({ reporter, names }: ReadContext, word?: Word): string | undefined {
  if (!word) return undefined;
  const name = word.value.replace(/^\$/, '');
  const people = [...names].filter(([, entity]) => entity?.name === 'User').map(([key]) => key);
  if (people.includes(name)) return name;
  if (reporter.isExcused(name) || reporter.isFull) return undefined;
  const help = suggestion(name, people) ?? 'Add them under `people`.';
  return reporter.error(word.span, 'unknown-person', `There is no person ${quote(name)}.`, help);
}
