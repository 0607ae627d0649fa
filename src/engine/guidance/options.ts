import type { Options } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { BOOLEAN } from '../../core/expression/types.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Values } from '../../core/values/value.ts';
import { and, TRUE } from '../../store/sql/logic.ts';
import { member } from '../../store/sql/members.ts';
import { Selection } from '../../store/sql/selection.ts';
import { type Context, entityNamed } from '../context.ts';
import { writableFieldAt } from '../field-path.ts';
import { Query } from '../query.ts';
import { filtered } from '../read/filter.ts';
import { Presenter } from '../read/presenter.ts';
import { orderBy, titleKeys } from '../read/sort.ts';
import { knownScope } from '../resolve.ts';
import { type FormState, previewWrite } from './preview-write.ts';

export interface OptionsRequest extends FormState {
  field: string;
  q?: string;
  line?: number;
}

const OFFERED = 20;

async function candidates(
  context: Context,
  field: Field,
  q: string | undefined,
  variables: Values,
): Promise<Options> {
  const target = entityNamed(context.app, field.to ?? '');
  const query = new Query(context);
  const { compiler, statement } = query;
  const { row, from, where } = filtered(query, target, { q });
  const all = compiler.unrestricted().scanning();
  const allowed = field.where
    ? all.condition(field.where.root, { ...knownScope(variables), target: row })
    : TRUE;
  // Those who read whether a person is active are not offered the inactive ones.
  const active =
    target.name === 'User'
      ? `${statement.scalar(member(compiler, row, 'active', BOOLEAN)).sql} IS NOT FALSE`
      : TRUE;
  const selection = new Selection(compiler);
  const id = selection.raw(`${row.alias}.id`);
  const sql = `SELECT ${selection.sql} FROM ${from} WHERE ${and(where, allowed, active)} ORDER BY ${orderBy(titleKeys(compiler, target, row))} LIMIT ${OFFERED}`;
  const presenter = new Presenter(context);
  const items = (await query.run(context, sql)).map((cells) =>
    presenter.reference(target.name, id(cells) as string),
  );
  await presenter.finish();
  return { items };
}

/** The records that the actor reads and that the field's `where` lets them pick, given the form so far. */
export async function pickerOptions(
  context: Context,
  entity: Entity,
  request: OptionsRequest,
): Promise<Options> {
  const { field, within } = writableFieldAt(
    context,
    entity,
    request.transition ? `${request.transition}.${request.field}` : request.field,
  );
  if (!field.to)
    throw refusal('BAD_REQUEST', (m) => m.records.holdsNoReferences(field.label), 'field');
  if (!field.where) return candidates(context, field, request.q, {});
  const { seen } = await previewWrite(context, entity, request, (draft) => {
    const row = draft.holders.find(
      (holder) => within && holder.prefix === `${within.name}[${request.line}].`,
    );
    return candidates(draft.writing, field, request.q, {
      line: null,
      ...draft.scopeOf(row ?? draft.root),
    });
  });
  return seen;
}
