import { fieldsReadBy } from '../../core/expression/reads.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import { type KeptEntity, withCells } from '../../store/migration/match.ts';
import { isDue, takesDefault } from './records.ts';

/** What decides an entity's new defaults and initial states. */
function inputsOf(model: Model, { to: entity, fields }: KeptEntity): Set<Field | undefined> {
  const defaults = withCells(fields)
    .filter(takesDefault)
    .flatMap(({ to }) => [to?.default, to?.when]);
  const branches = entity.lifecycle?.initial.map(({ when }) => when) ?? [];
  const reads = [...defaults, ...branches].flatMap((it) =>
    it ? fieldsReadBy(model.entities, it.root) : [],
  );
  return new Set(reads.map(({ field }) => field));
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
