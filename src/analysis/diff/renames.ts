import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import { isKept, type Pair, pairsOf } from './pairs.ts';

type Versioned = { name: string; was?: string | string[] };

function presentName<Item extends Versioned>(pairs: Pair<Item>[], name: string): string {
  return pairs.find(({ from }) => from?.name === name)?.to?.name ?? name;
}

/** What the names of the old version are in the new one. A removed name stays as it is. */
export class Renames {
  readonly entities: Pair<Entity>[];

  constructor(
    private readonly old: Model,
    private readonly next: Model,
  ) {
    this.entities = pairsOf(old.entities, next.entities);
  }

  private kept(entity: string): Pair<Entity> {
    return this.entities.filter(isKept).find(({ from }) => from.name === entity) ?? {};
  }

  entity(name: string): string {
    return presentName(this.entities, name);
  }

  role(name: string): string {
    return presentName(pairsOf(this.old.roles, this.next.roles), name);
  }

  state(entity: string, name: string): string {
    const { from, to } = this.kept(entity);
    return presentName(pairsOf(from?.lifecycle?.states ?? [], to?.lifecycle?.states ?? []), name);
  }

  /** The fields of an entity, or the cells of one of its lines. */
  fields(entity: string, lines?: string): Pair<Field>[] {
    const fields = pairsOf(
      findNamed(this.old.entities, entity)?.fields ?? [],
      this.kept(entity).to?.fields ?? [],
    );
    if (lines === undefined) return fields;
    const { from, to } = fields.find((pair) => pair.from?.name === lines) ?? {};
    return pairsOf(from?.fields ?? [], to?.fields ?? []);
  }

  field(entity: string, name: string): string {
    return presentName(this.fields(entity), name);
  }
}
