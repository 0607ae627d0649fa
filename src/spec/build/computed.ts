import { fieldsNamedIn, inputsOf } from '../../core/expression/reads.ts';
import { isVariable, mentions, type Node } from '../../core/expression/tree.ts';
import { isInverse } from '../../core/fields/traits.ts';
import { editableConstantsIn } from '../../core/model/editable-constants.ts';
import type { Field } from '../../core/model/entity.ts';
import { quote } from '../reporter.ts';
import type { Context } from './context.ts';
import type { EntityOutline } from './entity-outline.ts';
import { VIRTUAL } from './field-kinds.ts';
import type { FieldOutline } from './field-outline.ts';

const MAX_CHAIN = 32;

/** Whether it takes in anything that can change without its record being written. */
function readsBeyondRecord(root: Node): boolean {
  return inputsOf(root).some((input) =>
    input.kind === 'member'
      ? input.target.type.kind === 'record' && !isVariable(input.target, 'record')
      : input.kind !== 'variable',
  );
}

function computedOutlines(outline: EntityOutline): FieldOutline[] {
  return outline.fields.flatMap((own) => [own, ...own.rows]).filter(({ field }) => field.compute);
}

/** Finds circles, and decides which computed fields cannot be stored. */
export function checkComputedFields(context: Context, entities: EntityOutline[]): void {
  const { reporter, clockFields } = context;
  const outlines = new Map(entities.flatMap(computedOutlines).map((own) => [own.field, own]));
  const heights = new Map<Field, number>();

  function visit(field: Field, path: Field[]): number {
    const draft = outlines.get(field)?.draft;
    if (!draft || !field.compute) return 0;
    const known = heights.get(field);
    if (known !== undefined) return known;
    const span = (draft.compute ?? draft).span;
    if (path.includes(field)) {
      const circle = [...path.slice(path.indexOf(field)), field].map(({ name }) => name);
      const message = `${quote(field.name)} depends on itself: ${circle.join(' → ')}.`;
      return reporter.error(span, 'circular', message) ?? 0;
    }
    // Stop here to bound the recursion. The field at the start of the path is reported below.
    if (path.length > MAX_CHAIN) return 0;
    const { root } = field.compute;
    const inputs = fieldsNamedIn(context.entities, root).map((read) => read.field);
    const height = 1 + Math.max(0, ...inputs.map((input) => visit(input, [...path, field])));
    heights.set(field, height);
    if (height === MAX_CHAIN + 1) {
      const message = `Computed fields may build on each other at most ${MAX_CHAIN} deep.`;
      reporter.error(span, 'too-large', message);
    }
    const usesClock = mentions(root, 'now') || mentions(root, 'today');
    if (usesClock || inputs.some((input) => clockFields.has(input))) clockFields.add(field);
    const readsBeyond = inputs.some((input) => input.virtual || isInverse(input));
    if (usesClock || readsBeyond || readsBeyondRecord(root)) field.virtual = true;
    return height;
  }

  for (const { field, draft } of outlines.values()) {
    visit(field, []);
    const [editable] =
      field.compute && !field.virtual ? editableConstantsIn(field.compute.root) : [];
    if (editable) {
      const message = `${quote(field.name)} is stored, so it cannot read the editable constant ${quote(editable)}.`;
      const help = `Keep the value in a field with \`default: =${editable}\`, and compute from that field.`;
      reporter.error((draft.compute ?? draft).span, 'not-in-scope', message, help);
    }
    if (field.virtual && field.fields) {
      const message = `The rows of ${quote(field.name)} are stored, so they can be computed from their own record only.`;
      const help = 'Copy what they need into the record, or write them with `default` or `set`.';
      reporter.error((draft.compute ?? draft).span, 'unsuitable-field', message, help);
    }
    for (const key of ['unique', 'required'] as const) {
      const span = field.virtual && field[key] && draft.keys[key];
      if (!span) continue;
      const message = `${quote(field.name)} ${VIRTUAL}, and cannot be ${key}.`;
      reporter.error(span, 'misplaced-key', message, 'Write a rule instead.');
    }
  }
}
