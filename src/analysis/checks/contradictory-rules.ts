import type { Node } from '../../core/expression/tree.ts';
import type { Entity, Rule } from '../../core/model/entity.ts';
import { ALWAYS, allOf, conditionOf } from '../logic/nodes.ts';
import { capitalized, code, theNamed } from '../words.ts';
import type { Finding, Inquiry } from './inquiry.ts';
import { afterEvent } from './moves.ts';
import { enforcedRules, isInvariant, isKept } from './rules.ts';

/** Rules that cannot all be kept, none of which can be left out. Empty if all can be kept. */
async function conflictAmong(inquiry: Inquiry, rules: Rule[], known: Node): Promise<Rule[]> {
  const conflict = (some: Rule[]) => inquiry.isNever(allOf(some.map(isKept)), known);
  if (!(await conflict(rules))) return [];
  let needed = rules;
  for (const rule of rules.toReversed()) {
    const rest = needed.filter((other) => other !== rule);
    if (await conflict(rest)) needed = rest;
  }
  return needed;
}

function rulesAt(inquiry: Inquiry, entity: Entity, event: string): Rule[] {
  return enforcedRules(entity).filter((rule) =>
    rule.on ? rule.on.includes(event) : event === 'create' || isInvariant(inquiry, rule),
  );
}

export async function* contradictoryRules(inquiry: Inquiry): AsyncIterable<Finding> {
  for (const entity of inquiry.model.entities) {
    const reported = new Set<string>();
    for (const event of new Set(['create', ...entity.rules.flatMap(({ on }) => on ?? [])])) {
      const rules = rulesAt(inquiry, entity, event);
      if (rules.length < 2) continue;
      for (const premise of [undefined, ...rules.filter(({ when }) => when)]) {
        const known = allOf([
          afterEvent(entity, event),
          premise ? conditionOf(premise.when) : ALWAYS,
        ]);
        const conflict = await conflictAmong(inquiry, rules, known);
        // One rule alone is a condition that is never true, or a way to forbid what its `when` says.
        if (conflict.length < 2 || (premise && !conflict.includes(premise))) continue;
        const names = theNamed(
          'rule',
          conflict.map(({ name }) => name),
        );
        if (reported.has(names)) continue;
        reported.add(names);
        const where = premise?.when ? ` where ${code(premise.when.source)}` : '';
        yield {
          at: conflict.at(-1)?.position,
          message: `${capitalized(names)} of ${entity.name} contradict each other.`,
          help: `No record can keep them all, so every ${code(event)} is refused${where}.`,
        };
      }
    }
  }
}
