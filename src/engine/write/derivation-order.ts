import { inputsOfKind } from '../../core/expression/reads.ts';
import { memoize } from '../../core/memo.ts';
import type { Field } from '../../core/model/entity.ts';

interface Derived {
  field: Field;
  /** The lines field that it is a cell of. */
  within?: Field;
}

/** The defaults and stored computed fields, cells too, each after those that it reads. */
export const derivationOrder = memoize((fields: Field[]): Derived[] => {
  const all = fields.flatMap((field): Derived[] => [
    { field },
    ...(field.fields ?? []).map((cell) => ({ field: cell, within: field })),
  ]);
  const [ordered, seen] = [[] as Derived[], new Set<Derived>()];

  function inputsOf({ field, within }: Derived): Derived[] {
    const expressions = field.compute
      ? [field.compute]
      : [field.default, field.default && field.when];
    const nodes = expressions.flatMap((expression) =>
      expression ? inputsOfKind(expression.root, 'member') : [],
    );
    const isRead = (input: Derived) =>
      nodes.some((node) => {
        if (node.name !== input.field.name) return false;
        const isOwnField =
          node.target.kind === 'variable' && ['record', 'input'].includes(node.target.name);
        const owner = node.target.type;
        if (!input.within) return isOwnField;
        if (owner.kind === 'line') return owner.field === input.within.name;
        return !isOwnField && owner.kind !== 'record';
      });
    return all.filter((input) => input.field === within || isRead(input));
  }

  function visit(item: Derived): void {
    if (seen.has(item)) return;
    seen.add(item);
    for (const input of inputsOf(item)) visit(input);
    if (!item.field.virtual && (item.field.compute || item.field.default)) ordered.push(item);
  }

  for (const item of all) visit(item);
  return ordered;
});
