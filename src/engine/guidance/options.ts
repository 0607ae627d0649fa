import { isConfined } from '../../core/access/organisations.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import type { Options } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { ALWAYS, allOf, conditionOf } from '../../core/expression/build.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { type Context, entityNamed } from '../context.ts';
import { writableFieldAt } from '../field-path.ts';
import { whoMayBeNamed } from '../write/members.ts';
import { inSameOrganisation } from '../write/organisation.ts';
import { candidates } from './candidates.ts';
import { type FormState, previewWrite } from './preview-write.ts';

export interface OptionsRequest extends FormState {
  field: string;
  q?: string;
  line?: number;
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
  const target = entityNamed(context.app, field.to);
  const mayNeedMember = mayBeUnderMemberRole(context, entity, field, request);
  const staysInside =
    isConfined(context.app.model.entities, entity, field) && !(request.transition && !request.id);
  if (!field.where && !mayNeedMember && !staysInside)
    return candidates(context, target, request.q, {});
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
      { ...draft.writing, viewerZone: context.viewerZone },
      target,
      request.q,
      variables,
      allOf([written, members, inside]),
    );
  });
  return seen;
}
