import { FieldFault } from '../../core/fields/field-fault.ts';
import { ENGLISH } from '../../core/messages/catalogue.ts';
import { editableConstantsOf, readConstant } from '../../core/model/editable-constants.ts';
import { findNamed } from '../../core/model/model.ts';
import { type Edits, readEdits, storeEdits, valuesWith } from '../constants/current.ts';
import type { WriteContext } from '../write/write-context.ts';
import type { Plan } from './plan.ts';

/** Keeps the edited values that the new specification takes. Gives a context that has them. */
export async function migrateConstants(writing: WriteContext, plan: Plan): Promise<WriteContext> {
  const { transaction } = writing;
  const { model } = writing.app;
  const edits = Object.entries(await readEdits(transaction));
  if (edits.length === 0) return writing;
  const kept: Edits = {};
  for (const [name, edit] of edits) {
    const edited = `Its edited value, ${JSON.stringify(edit)},`;
    const constant = findNamed(editableConstantsOf(model), name);
    if (!constant) {
      plan.add('notice', [name], `${edited} is dropped, as it is no longer an editable constant.`);
      continue;
    }
    kept[name] = edit;
    const read = readConstant(edit, constant, model.purpose);
    if (!(read instanceof FieldFault)) continue;
    const help = 'Change it under Settings first, or let the new specification allow it.';
    plan.add('blocked', [name], `${edited} ${read.complaint(ENGLISH)}.`, undefined, help);
  }
  await storeEdits(transaction, kept);
  return { ...writing, constants: valuesWith(model, kept) };
}
