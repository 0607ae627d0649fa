import { type Actor, personOf } from '../../core/access/actor.ts';
import type { AuditDetail, AuditedValue } from '../../core/api/identity.ts';
import { type Fault, fault, faultOfField, invalid, refusal } from '../../core/errors.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import {
  constantsEditableBy,
  type EditableConstant,
  readConstant,
  writeConstant,
} from '../../core/model/editable-constants.ts';
import { findNamed } from '../../core/model/model.ts';
import { isValues, type Value, type Values } from '../../core/values/value.ts';
import { timersTable } from '../../store/tables/timers.ts';
import { audit } from '../audit.ts';
import type { App, Context } from '../context.ts';
import { requireCurrent } from '../revision.ts';
import { runAutomaticTransitions } from '../write/automatic.ts';
import { inWrite } from '../write/write.ts';
import type { WriteContext } from '../write/write-context.ts';
import { type Edits, readEdits, storeEdits } from './current.ts';

const MOST_FAULTS = 200;

function editableFor({ app, actor }: Context): EditableConstant[] {
  const constants = constantsEditableBy(app.model, personOf(actor)?.roles);
  if (constants.length === 0) throw refusal('FORBIDDEN', (m) => m.records.noSettings);
  return constants;
}

/** The present values of the constants that the actor may edit. */
export function readConstants(context: Context): Edits {
  const entries = editableFor(context).map((it) => [it.name, writeConstant(it, context.constants)]);
  return Object.fromEntries(entries);
}

function readGiven(context: Context, given: Values): Values {
  const { model } = context.app;
  const editable = editableFor(context);
  const values: Values = {};
  const faults: Fault[] = [];
  for (const [name, each] of Object.entries(given).slice(0, editable.length + MOST_FAULTS)) {
    const constant = findNamed(editable, name);
    if (!constant && findNamed(model.constants, name))
      throw refusal('FORBIDDEN', (m) => m.records.notYourField(name), name);
    const value = constant && readConstant(each, constant, model.purpose);
    const shown = name.slice(0, 100);
    if (value === undefined)
      faults.push(fault('UNKNOWN_FIELD', shown, (m) => m.records.noConstant(shown)));
    else if (value instanceof FieldFault)
      faults.push(faultOfField(name, constant?.label ?? name, value));
    else values[name] = value;
  }
  if (faults.length > 0) throw invalid(faults);
  return values;
}

const audited = (value: Edits[string]): AuditedValue =>
  Array.isArray(value) ? value.map(String) : typeof value === 'boolean' ? value : String(value);

/** A rule that held an automatic transition up may let it pass now. */
async function retryHeldUp(writing: WriteContext): Promise<void> {
  for (const entity of writing.app.model.entities)
    for (const { record } of await timersTable.takeRefusedAutomatic(
      writing.transaction,
      entity.name,
    ))
      writing.awaitingAutomatic.set(record, entity);
  await runAutomaticTransitions(writing);
}

/** Changes all of the given constants or none. Gives what `readConstants` gives afterwards. */
export async function editConstants(app: App, actor: Actor, given: Value): Promise<Edits> {
  if (!isValues(given)) throw refusal('BAD_REQUEST', (m) => m.requests.valuesNoObject);
  const result = await inWrite(app, actor, async (writing) => {
    const constants = { ...writing.constants, ...readGiven(writing, given) };
    const edits = await readEdits(writing.transaction);
    const changes: AuditDetail['changes'] = {};
    for (const constant of editableFor(writing)) {
      const from = writeConstant(constant, writing.constants);
      const to = writeConstant(constant, constants);
      if (JSON.stringify(from) === JSON.stringify(to)) continue;
      edits[constant.name] = to;
      changes[constant.name] = { from: audited(from), to: audited(to) };
    }
    if (Object.keys(changes).length > 0) {
      await storeEdits(writing.transaction, edits);
      await audit(writing, 'constantsChanged', null, { changes });
      await retryHeldUp({ ...writing, constants });
    }
    return readConstants({ ...writing, constants });
  });
  await requireCurrent(app);
  return result;
}
