import { usesCalendar } from '../../core/expression/functions.ts';
import { descendants } from '../../core/expression/tree.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import { isStored } from './names.ts';

/**
 * What stored data depends on, by a name such as `Claim.lines.amount`. The database keeps it, so
 * this shape is part of the storage format.
 */
export type Layout = Record<string, { traits: Record<string, string>; options?: string[] }>;

/** A stored result also depends on the constants and the calendar that its formula reads. */
function formulaOf(field: Field, { purpose }: Model): string | undefined {
  if (!field.compute) return undefined;
  const inputs = [...descendants(field.compute.root)].flatMap((node) => {
    if (node.kind === 'literal' && node.constant) return `${node.constant} = ${node.value}`;
    if (node.kind === 'list')
      return JSON.stringify(node.items.map((item) => ('value' in item ? item.value : null)));
    if (node.kind !== 'call' || !usesCalendar(node.name)) return [];
    return /business/i.test(node.name)
      ? JSON.stringify([purpose.timezone, purpose.workdays, purpose.hours, purpose.holidays])
      : purpose.timezone;
  });
  return [field.compute.source.replace(/\s+/g, ' ').trim(), ...new Set(inputs)].join('; ');
}

function present(
  traits: Record<string, string | number | boolean | undefined>,
): Record<string, string> {
  const entries = Object.entries(traits).filter(
    ([, value]) => value !== undefined && value !== false && value !== '',
  );
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

export function layoutOf(model: Model): Layout {
  const layout: Layout = {};
  const addFields = (owner: string, fields: Field[]) => {
    for (const field of fields.filter(isStored)) {
      const { type, scale, currency, to, unique } = field;
      const traits = present({
        type,
        scale,
        currency,
        to,
        unique,
        compute: formulaOf(field, model),
      });
      const options = field.options?.map((option) => option.value);
      layout[`${owner}.${field.name}`] = { traits, ...(options && { options }) };
      addFields(`${owner}.${field.name}`, field.fields ?? []);
    }
  };
  for (const entity of model.entities) {
    const unique = entity.unique.map((names) => names.join(' + ')).join(', ');
    layout[entity.name] = { traits: present({ number: entity.number, unique }) };
    addFields(entity.name, entity.fields);
  }
  return layout;
}

/** The differences that stored data would have to follow. A new option, state or role is none. */
export function layoutChanges(stored: Layout, wanted: Layout): string[] {
  const ownerOf = (name: string) => name.replace(/\.[^.]+$/, '');
  return [...new Set([...Object.keys(stored), ...Object.keys(wanted)])].flatMap((name) => {
    const [before, after] = [stored[name], wanted[name]];
    if (!before || !after) {
      const isImplied = name.includes('.') && !(stored[ownerOf(name)] && wanted[ownerOf(name)]);
      return isImplied ? [] : `${name} was ${before ? 'removed' : 'added'}`;
    }
    const traits = Object.keys({ ...before.traits, ...after.traits })
      .filter((trait) => before.traits[trait] !== after.traits[trait])
      .map(
        (trait) =>
          `${name}: ${trait} changed from ${before.traits[trait] ?? 'none'} to ${after.traits[trait] ?? 'none'}`,
      );
    const lost = (before.options ?? []).filter((option) => !after.options?.includes(option));
    return [...traits, ...lost.map((option) => `${name}: \`${option}\` was removed`)];
  });
}
