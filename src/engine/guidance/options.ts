import { isConfined } from '../../core/access/organisations.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import type { Options } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { ALWAYS, allOf, conditionOf } from '../../core/expression/build.ts';
import type { Node } from '../../core/expression/tree.ts';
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
import { whoMayBeNamed } from '../write/members.ts';
import { inSameOrganisation } from '../write/organisation.ts';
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
  condition?: Node,
): Promise<Options> {
  const target = entityNamed(context.app, field.to ?? '');
  const query = new Query(context);
  const { compiler, statement } = query;
  const { row, from, where } = filtered(query, target, { q });
  const all = compiler.unrestricted().scanning();
  const allowed = condition
    ? all.condition(condition, { ...knownScope(variables), target: row })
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

/** Whether a form asks for a person, and may be saved under a member role. */
function mayBeUnderMemberRole(context: Context, entity: Entity, field: Field, form: FormState) {
  // A form for many records at once has no one organisation.
  if (field.to !== 'User' || (form.transition && !form.id)) return false;
  const grants = permissionsOf(context.app.model, context.actor).grantsFor(
    entity.name,
    actionOf(form),
  );
  return grants.some((grant) => grant.member);
}

const actionOf = ({ transition, id }: FormState) => transition ?? (id ? 'update' : 'create');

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
  const mayNeedMember = mayBeUnderMemberRole(context, entity, field, request);
  const staysInside =
    isConfined(context.app.model.entities, entity, field) && !(request.transition && !request.id);
  if (!field.where && !mayNeedMember && !staysInside)
    return candidates(context, field, request.q, {});
  const { seen } = await previewWrite(context, entity, request, async (draft) => {
    const row = draft.holders.find(
      (holder) => within && holder.prefix === `${within.name}[${request.line}].`,
    );
    const written = conditionOf(field.where);
    const members = mayNeedMember
      ? await whoMayBeNamed(draft, actionOf(request), (within ?? field).name)
      : ALWAYS;
    const variables = { line: null, ...draft.scopeOf(row ?? draft.root) };
    const inside = staysInside ? inSameOrganisation(draft, field) : ALWAYS;
    return candidates(
      draft.writing,
      field,
      request.q,
      variables,
      allOf([written, members, inside]),
    );
  });
  return seen;
}
