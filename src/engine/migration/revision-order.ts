import { descendants, type Expression } from '../../core/expression/tree.ts';
import type { Field } from '../../core/model/entity.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import { type KeptEntity, withCells } from '../../store/migration/match.ts';
import { fieldsOf } from '../../store/sql/members.ts';
import { isDue, takesDefault } from './records.ts';

/** Through computed fields too. */
function fieldsRead(model: Model, expression: Expression | undefined): Field[] {
  return [...(expression ? descendants(expression.root) : [])].flatMap((node) => {
    const field = node.kind === 'member' && findNamed(fieldsOf(model, node.target.type), node.name);
    return field ? [field, ...fieldsRead(model, field.compute)] : [];
  });
}

/** What decides an entity's new defaults and initial states. */
function inputsOf(model: Model, { to: entity, fields }: KeptEntity): Set<Field | undefined> {
  const defaults = withCells(fields)
    .filter(takesDefault)
    .flatMap(({ to }) => [to?.default, to?.when]);
  const branches = entity.lifecycle?.initial.map(({ when }) => when) ?? [];
  return new Set([...defaults, ...branches].flatMap((it) => fieldsRead(model, it)));
}

/** An entity comes after those whose new values it reads, as far as they form no circle. */
export function inRevisionOrder(model: Model, matches: KeptEntity[]): Set<KeptEntity> {
  const [ordered, met] = [new Set<KeptEntity>(), new Set<KeptEntity>()];
  function visit(match: KeptEntity): void {
    if (met.has(match)) return;
    met.add(match);
    const inputs = inputsOf(model, match);
    for (const other of matches)
      if (withCells(other.fields).some((it) => inputs.has(it.to) && isDue(model, it))) visit(other);
    ordered.add(match);
  }
  for (const match of matches) visit(match);
  return ordered;
}
