import type { Entity } from '../../core/model/entity.ts';
import { type Conversion, convertColumn } from '../../store/migration/convert-column.ts';
import { isRespelled, type KeptField, removedOptions } from '../../store/migration/match.ts';
import { Tally } from '../../store/migration/tally.ts';
import type { WriteContext } from '../write/write-context.ts';
import { holders, type Plan, verb } from './plan.ts';
import { typeInWords } from './structure.ts';

// Kept fields whose type, scale or options change.

function nounOf({ to }: KeptField): 'state' | 'role' | 'option' {
  if (!to.builtIn) return 'option';
  return to.name === 'state' ? 'state' : 'role';
}

export const needsConversion = (match: KeptField) =>
  isRespelled(match) || removedOptions(match).length > 0;

function planType(plan: Plan, entity: Entity, match: KeptField, { inexact }: Conversion) {
  const { from, to, owner } = match;
  if (from.type === to.type && from.scale === to.scale) return;
  const path = [...owner, to.name];
  const what = `Changes from ${typeInWords(from)} to ${typeInWords(to)}`;
  if (inexact.count === 0 || (from.formula && to.compute))
    return plan.add('safe', path, `${what}.`);
  const message = `${what}: ${holders(entity, inexact, owner)} ${verb(inexact, 'has a value', 'have values')} that would be rounded, shortened or emptied.`;
  const help = to.options && 'To keep a value, list it in `was` under the option that it becomes.';
  plan.add('loss', path, message, inexact, help);
}

/** Says whether some record holds an option that is removed. */
function planOptions(plan: Plan, entity: Entity, match: KeptField, { options }: Conversion) {
  const { from, to, owner, mapped } = match;
  const [path, noun] = [[...owner, to.name], nounOf(match)];
  for (const [former, present] of mapped) {
    const held = options.get(former) ?? new Tally();
    const movers = `${holders(entity, held, owner)} ${verb(held, 'moves', 'move')}`;
    plan.add('safe', path, `${movers} from \`${former}\` to the ${noun} \`${present}\`.`, held);
  }
  let isHeld = false;
  for (const option of removedOptions(match)) {
    const held = options.get(option);
    isHeld ||= held !== undefined;
    if (!held || (from.formula && to.compute)) {
      plan.add(
        'safe',
        path,
        `The ${noun} \`${option}\` is removed${held ? '' : '; it is not in use'}.`,
      );
      continue;
    }
    const [have, fate] =
      noun === 'state'
        ? [verb(held, 'is in', 'are in'), 'would start again in the initial state']
        : [verb(held, 'has', 'have'), 'would lose it'];
    const message = `${holders(entity, held, owner)} ${have} the removed ${noun} \`${option}\`, and ${fate}.`;
    const help = `To map it, write \`was: [${option}]\` under the ${noun} that takes its place.`;
    plan.add('loss', path, message, held, help);
  }
  return isHeld;
}

/** Converts a field to its new type. Gives true if records changed, or still need to be revised. */
export async function convertField(
  { transaction, app }: WriteContext,
  plan: Plan,
  entity: Entity,
  match: KeptField,
): Promise<boolean> {
  const conversion = await convertColumn(transaction, match, app.model.purpose.timezone);
  planType(plan, entity, match, conversion);
  return planOptions(plan, entity, match, conversion) || isRespelled(match);
}

export function planAddedOptions(plan: Plan, match: KeptField): void {
  const { from, to, owner, mapped } = match;
  const known = [...(from.options ?? []).map(({ value }) => value), ...mapped.values()];
  for (const { value } of from.options ? (to.options ?? []) : []) {
    if (!known.includes(value))
      plan.add('safe', [...owner, to.name], `The ${nounOf(match)} \`${value}\` is added.`);
  }
}
