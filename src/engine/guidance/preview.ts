import { isWritable } from '../../core/access/editable.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import type { Currencies, JsonValue, Preview } from '../../core/api/records.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { readValue } from '../../core/fields/read-value.ts';
import { isInverse } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import { sharedAmountsIn } from '../../core/model/amounts.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Row, Values } from '../../core/values/value.ts';
import { readableFields } from '../access/row-access.ts';
import type { Context } from '../context.ts';
import { currenciesOf } from '../read/currencies.ts';
import { Presenter, withoutUnreadable } from '../read/presenter.ts';
import { resolve } from '../resolve.ts';
import type { Draft, Holder } from '../write/draft.ts';
import { type FormState, previewWrite } from './preview-write.ts';

/** What the writer reads both before and after; on a new record, also what they fill in. */
async function shownFields(draft: Draft): Promise<Field[]> {
  const { writing, entity, root, target } = draft;
  if (target) return root.fields;
  const permissions = permissionsOf(writing.app.model, writing.actor);
  const readable = await readableFields(writing, entity, draft.row);
  const wasReadable = root.old ? await readableFields(writing, entity, root.old as Row) : readable;
  return entity.fields.filter((field) => {
    if (field.builtIn === 'record' || isInverse(field)) return false;
    const isFilledIn =
      !root.old &&
      isWritable(field) &&
      permissions.covering(entity.name, 'create', field.name).length > 0;
    return isFilledIn || (readable.has(field.name) && wasReadable.has(field.name));
  });
}

/** A form's values are not stored, so nothing has vouched for them: a virtual field sees as the writer does. */
async function withVirtualFields(draft: Draft, holder: Holder): Promise<Values> {
  const values = { ...holder.values };
  for (const field of holder.fields) {
    if (!field.virtual || !field.compute) continue;
    const value = readValue(
      await resolve(draft.writing, field.compute, draft.scopeOf(holder), true),
      field,
      true,
    );
    values[field.name] = value instanceof FieldFault ? null : value;
  }
  return values;
}

async function shownCurrencies(draft: Draft, shown: Field[]): Promise<Currencies | undefined> {
  const { writing, entity, root, target } = draft;
  const amounts = sharedAmountsIn(root.fields);
  if (amounts.length === 0) return undefined;
  const ofRecord = target
    ? await readableFields(writing, entity, target)
    : new Set(shown.map(({ name }) => name));
  const told = amounts.filter(({ root, path }) => root === 'input' || ofRecord.has(path[0]));
  return currenciesOf(writing, told, draft.scopeOf(root));
}

async function look(draft: Draft): Promise<Omit<Preview, 'errors'>> {
  const fields = await shownFields(draft);
  const all = await withVirtualFields(draft, draft.root);
  const hidden: string[] = [];
  for (const field of fields) if (field.fields) all[field.name] = [];
  for (const holder of draft.holders) {
    if (holder.within && !fields.includes(holder.within)) continue;
    if (holder.within)
      (all[holder.within.name] as Values[]).push(await withVirtualFields(draft, holder));
    for (const field of holder.within ? holder.fields : fields) {
      if (!(await draft.isShown(holder, field))) hidden.push(holder.prefix + field.name);
    }
  }
  const presenter = new Presenter(draft.writing);
  const shown = fields.map((field): [Field, JsonValue] => [
    field,
    presenter.value(writeValue(all[field.name] ?? null, field), field),
  ]);
  await presenter.finish();
  return {
    values: Object.fromEntries(
      shown.map(([field, value]) => [field.name, withoutUnreadable(value, field)]),
    ),
    hidden,
    currencies: await shownCurrencies(draft, fields),
  };
}

export async function previewForm(
  context: Context,
  entity: Entity,
  form: FormState,
): Promise<Preview> {
  const { seen, errors } = await previewWrite(context, entity, form, look);
  return { ...seen, errors };
}
