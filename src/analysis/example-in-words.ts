import type { Type } from '../core/expression/tree.ts';
import { fieldOf, itemType, typeOfField } from '../core/expression/types.ts';
import { getNamed, type Purpose } from '../core/model/model.ts';
import { displayText } from '../core/values/format.ts';
import { isValues, type Value, type Values } from '../core/values/value.ts';
import { type Example, recordKey } from './logic/example.ts';
import { FORMERLY, isRoles, type Schema } from './logic/schema.ts';
import { listed, uncapitalized } from './words.ts';

/** Describes an example record by record, each once, in the order in which they are mentioned. */
class ExampleWriter {
  private readonly names = new Map<string, string>();
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly example: Example,
    private readonly schema: Schema,
    private readonly purpose: Purpose,
  ) {}

  private labelOf(entity: string): string {
    return uncapitalized(getNamed(this.schema.entities, entity).label);
  }

  private nameOf(entity: string, id: Value): string {
    const key = recordKey(entity, id);
    if (!this.names.has(key)) {
      const count = (this.counts.get(entity) ?? 0) + 1;
      this.counts.set(entity, count);
      this.names.set(key, `${this.labelOf(entity)} ${count}`);
    }
    return this.names.get(key) ?? '';
  }

  private value(value: Value, type: Type): string {
    if (value === null) return 'empty';
    if (Array.isArray(value))
      return listed(value.map((item) => this.value(item, itemType(type)))) || 'none';
    if (type.kind === 'record') return this.nameOf(type.entity, value);
    if (isValues(value)) return `a row (${this.facts(value).join(', ') || 'any'})`;
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (type.kind === 'file') return 'a file';
    const text = displayText(value, type, this.purpose);
    return type.kind === 'text' && !type.options ? `"${text}"` : text;
  }

  private facts(key: string | Values): string[] {
    const facts = this.example.facts.get(key);
    if (!facts) return [];
    const told = new Map<string, string>();
    for (const [name, value] of facts.values) {
      const field = fieldOf(this.schema.entities, facts.type, name);
      if (!field || (isRoles(field) && field.compute) || !('entity' in facts.type)) continue;
      const text = this.value(value, typeOfField(field, facts.type.entity));
      told.set(uncapitalized(field.label), text);
    }
    // A value that is the same in the old and the new version is given only once.
    return [...told]
      .filter(
        ([label, text]) =>
          !label.endsWith(FORMERLY) || told.get(label.replace(FORMERLY, '')) !== text,
      )
      .map(([label, text]) => `${label}: ${text}`);
  }

  tell(): string {
    const { variables, tables } = this.example;
    const [record, user] = [variables.get('record'), variables.get('user')];
    if (record?.type.kind === 'record') {
      const { entity } = record.type;
      this.names.set(recordKey(entity, record.value), `the ${this.labelOf(entity)}`);
    }
    if (user?.value) this.names.set(recordKey('User', user.value), 'this person');
    const isSelf =
      record?.type.kind === 'record' &&
      record.type.entity === 'User' &&
      record.value === user?.value;
    const parts = isSelf ? ["this person's own record"] : [];
    const others = [...variables]
      .filter(([name]) => name !== 'record' && name !== 'user')
      .map(([name, { type, value }]) => `${name}: ${this.value(value, type)}`);
    for (const [entity, ids] of tables) {
      if (ids.size === 0) others.push(`there is no ${this.labelOf(entity)}`);
      for (const id of ids)
        if (this.example.facts.has(recordKey(entity, id))) this.nameOf(entity, id);
    }
    // Describing one record can add others to `names`, and this loop reaches those too.
    for (const [key, name] of this.names) {
      const facts = this.facts(key);
      if (facts.length > 0) parts.push(`${name} (${facts.join(', ')})`);
    }
    return [...parts, ...others].join('; ');
  }
}

/** As in "the claim (state: Draft, claimant: user 1); user 1 (manager: this person)". */
export function exampleInWords(example: Example, schema: Schema, purpose: Purpose): string {
  return new ExampleWriter(example, schema, purpose).tell();
}
