import { type Fault, Refusal } from '../../core/errors.ts';
import { mentions } from '../../core/expression/tree.ts';
import type { Entity, Rule } from '../../core/model/entity.ts';
import { own, type Row } from '../../core/values/value.ts';
import { type FieldMatch, type KeptEntity, withCells } from '../../store/migration/match.ts';
import { Tally, tallyTwins } from '../../store/migration/tally.ts';
import { allRows } from '../../store/rows.ts';
import { unguardedSets } from '../../store/schema/indexes.ts';
import { checkOf, constraintsOf } from '../../store/schema/layout.ts';
import { comparedColumns, fieldsIgnoringCase } from '../../store/schema/unique-columns.ts';
import { and, not } from '../../store/sql/logic.ts';
import { requireValid } from '../write/constraints.ts';
import { Draft } from '../write/draft.ts';
import { requireUnique } from '../write/uniqueness.ts';
import { tryInSavepoint, type WriteContext } from '../write/write-context.ts';
import { holders, type Plan, verb } from './plan.ts';
import { tallyWhere } from './tally-where.ts';

// Which existing records would not be accepted today. They stay as they are: constraints and rules
// are checked on what a write changes. Only uniqueness cannot wait, since an index holds it.

export async function planUniqueness({ transaction }: WriteContext, plan: Plan, entity: Entity) {
  for (const fields of await unguardedSets(transaction, entity)) {
    const twins = await tallyTwins(transaction, entity.name, comparedColumns(entity, fields));
    const ignoresCase = fieldsIgnoringCase(entity).some(({ name }) => fields.includes(name));
    const message = `${holders(entity, twins)} share their \`${fields.join('` and `')}\` with another, but it must be unique${ignoresCase ? ', whatever its case' : ''}.`;
    const path = fields.length > 1 ? [entity.name] : [entity.name, ...fields];
    if (twins.count > 0) plan.add('blocked', path, message, twins);
  }
}

/** What the engine would say of these fields if the record were brought in now. */
async function faultsOf(writing: WriteContext, entity: Entity, row: Row, fields: FieldMatch[]) {
  const draft = new Draft(writing, entity, entity.fields, row);
  draft.isAdopted = true;
  const judged = new Set(fields.map(({ to }) => to));
  for (const holder of draft.holders) {
    holder.old = null;
    holder.fields = holder.fields.filter((field) => judged.has(field));
  }
  const faults = (error: unknown): Fault[] | Promise<never> =>
    error instanceof Refusal && error.code !== 'UNAVAILABLE' ? error.errors : Promise.reject(error);
  const lines = { ...entity, unique: [], fields: entity.fields.filter((field) => field.fields) };
  return [
    ...(await requireValid(draft).then(() => [], faults)),
    ...(await requireUnique(writing, lines, null, row).then(() => [], faults)),
  ];
}

export async function planConstraints(writing: WriteContext, plan: Plan, match: KeptEntity) {
  const { model } = writing.app;
  const { to: entity } = match;
  const fields = withCells(match.fields).filter(({ from, to }) => {
    if (!to || to.builtIn === 'record') return false;
    // An empty field can break little, which spares most additions a pass over the records.
    if (!from) return to.required || to.default || to.compute || (to.fields && to.min);
    return from.constraints !== constraintsOf(model, to) || from.type !== to.type;
  });
  if (fields.length === 0) return;
  const found = new Map<string, { path: string[]; reason: string; tally: Tally }>();
  for await (const row of allRows(writing.transaction, model, entity)) {
    const seen = new Set<string>();
    for (const { field, code, message, limit } of await faultsOf(writing, entity, row, fields)) {
      const path = (field ?? '').replace(/\[\d+\]/, '').split('.');
      const key = `${path} ${code} ${limit?.kind}`;
      if (seen.has(key) || !fields.some(({ to }) => to?.name === path.at(-1))) continue;
      seen.add(key);
      if (!found.has(key)) found.set(key, { path, reason: message, tally: new Tally() });
      found.get(key)?.tally.add(row.id);
    }
  }
  for (const { path, reason, tally } of found.values()) {
    const message = `${holders(entity, tally)} ${verb(tally, 'does', 'do')} not meet this: ${reason}`;
    const help = 'Nothing is changed or cut. It is checked when that value is next written.';
    plan.add('notice', [entity.name, ...path], message, tally, help);
  }
}

function tallyBreakers(
  writing: WriteContext,
  entity: Entity,
  { when, check }: Rule,
): Promise<Tally> {
  return tallyWhere(writing, entity, (holds) => and(holds(when), not(holds(check))));
}

/** A rule about a particular write, or about who makes it, says nothing of a record at rest. */
const isStanding = ({ check, when, on }: Rule) =>
  check &&
  !on &&
  ![check, when].some((it) => it && ['user', 'before'].some((name) => mentions(it.root, name)));

/**
 * Counts the records that break a new or changed rule. With `isRevised`, stored values have
 * changed, so all rules are checked.
 */
export async function planRules(
  writing: WriteContext,
  plan: Plan,
  { from, to: entity }: KeptEntity,
  isRevised: boolean,
): Promise<void> {
  for (const rule of entity.rules.filter(isStanding)) {
    if (!isRevised && own(from.checks, rule.name) === checkOf(writing.app.model, rule)) continue;
    const path = [entity.name, rule.name];
    const refused = await tryInSavepoint(writing, async () => {
      const broken = await tallyBreakers(writing, entity, rule);
      const message = `${holders(entity, broken)} would break \`${rule.name}\`.`;
      const help =
        'Nothing is changed. The rule is checked when data that it reads is next written.';
      if (broken.count > 0) plan.add('notice', path, message, broken, help);
    });
    if (refused) plan.add('notice', path, `It fails on some records: ${refused.message}`);
  }
}
