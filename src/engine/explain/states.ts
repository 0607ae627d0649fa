import { stateOf } from '../../core/access/editable.ts';
import type { Reason } from '../../core/api/explanation.ts';
import type { Entity } from '../../core/model/entity.ts';
import { startsFrom, type Transition } from '../../core/model/lifecycle.ts';
import type { Row } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { holds } from '../resolve.ts';
import { conditionsOf } from './parts.ts';
import { quoted } from './shown.ts';

export function whyNotEditable(entity: Entity, row: Row, byEffect = false): Reason[] {
  const state = stateOf(entity, row);
  if (!state) return [];
  let limit = 'where nothing is `editable`';
  if (byEffect) limit = 'which is `final`, and no effect updates a final record';
  else if (Array.isArray(state.editable))
    limit = `where \`editable\` lists only ${quoted(state.editable)} and so allows no deletion`;
  const message = `This \`${entity.name}\` is in the state \`${state.name}\`, ${limit}.`;
  return [{ kind: 'state', message, position: state.position, conditions: [] }];
}

/** Why a transition cannot run on this record. Gives no reasons if it can. */
export async function whyNotAvailable(
  context: Context,
  row: Row,
  { name, from, when, position }: Transition,
): Promise<Reason[]> {
  if (!startsFrom({ from }, row.state)) {
    const message = `\`${name}\` starts from ${quoted(from)}, and this record is in the state \`${row.state}\`.`;
    return [{ kind: 'transition', message, position, conditions: [] }];
  }
  if (await holds(context, when, { record: row })) return [];
  const conditions = await conditionsOf(context, { when }, { record: row });
  const message = `The \`when\` of \`${name}\` is false.`;
  return [{ kind: 'transition', message, position, conditions }];
}
