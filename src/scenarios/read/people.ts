import { getNamed } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { YamlNode } from '../../spec/yaml/node.ts';
import type { NamedDraft } from '../../spec/yaml/shape.ts';
import type { Character, Persona } from '../scenario.ts';
import { declareName, type ReadContext } from './names.ts';
import { entriesFrom, literal } from './values.ts';

export function peopleFrom(
  reading: ReadContext,
  drafts: NamedDraft<NamedDraft<YamlNode>[]>[] = [],
): Character[] {
  const user = getNamed(reading.model.entities, 'User');
  // All are named before any is read, so that they can refer to one another in any order.
  for (const { name } of drafts) declareName(reading, name, user);
  return drafts.map(({ name: { value: key, span }, draft }) => {
    return { ...withDefaults({ name: key, values: entriesFrom(reading, draft, user) }), span };
  });
}

export function withDefaults({ name: key, values }: Persona): Persona {
  const defaults = [
    { name: 'name', value: literal(nameFrom(key)) },
    { name: 'email', value: literal(`${key.toLowerCase()}@example.com`) },
  ].filter(({ name }) => !values.some((entry) => entry.name === name));
  return { name: key, values: [...defaults, ...values] };
}

function nameFrom(key: string): string {
  return /^\w+$/.test(key) ? nameInWords(key) : key.replace(/^./u, (first) => first.toUpperCase());
}
