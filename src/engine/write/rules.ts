import { expandRoles } from '../../core/access/actor.ts';
import { type Fault, fault, messageOf, refusal, refusalOf } from '../../core/errors.ts';
import type { Rule } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { explainedFault } from '../explain/explained.ts';
import { peopleWithRole } from '../people.ts';
import { ReaderView } from '../read/render.ts';
import { holds } from '../resolve.ts';
import { affectedBy, changedKeys, watchersOf } from './dependents.ts';
import { needsAnswer } from './rehearsal.ts';
import { type Step, variablesOf, type WriteContext } from './write-context.ts';

async function breaks(writing: WriteContext, rule: Rule, step: Step): Promise<boolean> {
  if (needsAnswer(writing, rule.when, rule.check)) return false;
  const variables = variablesOf(writing, step);
  if (!(await holds(writing, rule.when, variables))) return false;
  const isKept = await holds(writing, rule.check, variables);
  writing.app.observe?.(rule, isKept);
  return !isKept;
}

async function wordedFault(
  writing: WriteContext,
  rule: Rule,
  step: Step,
  field: string | null,
): Promise<Fault> {
  const error = findNamed(writing.app.model.errors, rule.error ?? '');
  if (!error) return fault(rule.error ?? 'INVALID', field, (m) => m.records.breaksRule(rule.label));
  const subject = {
    entity: step.entity,
    record: step.after,
    before: step.before,
    others: { input: step.input },
  };
  const message = await (await ReaderView.of(writing, writing.audience, subject)).text(
    error.message,
  );
  return {
    code: error.name,
    field,
    message,
    authored: true,
    ...(error.help && { help: error.help }),
  };
}

async function faultFor(writing: WriteContext, rule: Rule, step: Step, field: string | null) {
  const worded = await wordedFault(writing, rule, step, field);
  return explainedFault(writing, worded, { kind: 'rule', rule, step });
}

function refuse(writing: WriteContext, faults: Fault[]): void {
  const [first] = faults;
  if (first)
    throw refusalOf(
      first.code,
      messageOf(first),
      faults,
      findNamed(writing.app.model.errors, first.code)?.status,
    );
}

async function ownRuleFaults(
  writing: WriteContext,
  step: Step,
  changed: Set<string>,
): Promise<Fault[]> {
  const watchers = watchersOf(writing.app.model).ownRules;
  const applies = (rule: Rule) => {
    if (rule.on || step.action === 'delete') return rule.on?.includes(step.action);
    return (
      !step.before ||
      watchers.find(({ subject }) => subject === rule)?.reads.some(({ key }) => changed.has(key))
    );
  };
  const faults: Fault[] = [];
  for (const rule of step.entity.rules) {
    if (rule.check && applies(rule) && (await breaks(writing, rule, step))) {
      faults.push(await faultFor(writing, rule, step, rule.field ?? null));
    }
  }
  return faults;
}

async function parentRuleFaults(
  writing: WriteContext,
  step: Step,
  changed: Set<string>,
): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const watcher of watchersOf(writing.app.model).parentRules) {
    for (const row of await affectedBy(writing, watcher, step, changed)) {
      if (row.id === step.after.id) continue;
      const parent = {
        entity: watcher.entity,
        action: 'update',
        before: row,
        after: row,
        input: null,
      };
      if (await breaks(writing, watcher.subject, parent))
        faults.push(await faultFor(writing, watcher.subject, parent, null));
    }
  }
  return faults;
}

async function requireAdministrator(writing: WriteContext, { before }: Step): Promise<void> {
  const wasOne =
    before?.active === true &&
    expandRoles(writing.app.model, before.roles as string[]).includes('admin');
  if (!wasOne || (await peopleWithRole(writing, 'admin')).length > 0) return;
  throw refusal('IN_USE', (m) => m.accounts.lastAdministrator);
}

export async function ruleFaults(
  writing: WriteContext,
  step: Step,
  changed: Set<string>,
): Promise<Fault[]> {
  const own = step.entity.rules.length > 0 ? await ownRuleFaults(writing, step, changed) : [];
  return own.concat(await parentRuleFaults(writing, step, changed));
}

/** Checks the rules of a record that is stored or gone, and of those that it is related to. */
export async function requireRules(
  writing: WriteContext,
  step: Step,
  changed: Set<string>,
): Promise<void> {
  refuse(writing, await ruleFaults(writing, step, changed));
  if (step.entity.name === 'User') await requireAdministrator(writing, step);
}

/** Checks only the rules of the records that it is related to. */
export async function requireParentRules(writing: WriteContext, step: Step): Promise<void> {
  refuse(writing, await parentRuleFaults(writing, step, changedKeys(step)));
}
