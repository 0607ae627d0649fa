import type { Node } from '../../core/expression/tree.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Lifecycle } from '../../core/model/lifecycle.ts';
import type { Model, Position } from '../../core/model/model.ts';
import { type Audience, isAmong } from '../audience.ts';
import { exampleInWords } from '../example-in-words.ts';
import { ALWAYS, allOf } from '../logic/nodes.ts';
import { Reasoner } from '../logic/reasoner.ts';
import { type Schema, schemaOf } from '../logic/schema.ts';

export interface Finding {
  at: Position | undefined;
  message: string;
  help: string;
}

export type Check = (context: CheckContext) => AsyncIterable<Finding> | Iterable<Finding>;

export type LifecycleEntity = Entity & { lifecycle: Lifecycle };

/** One run of the checks over one model. */
export class CheckContext {
  readonly schema: Schema;
  readonly lifecycleEntities: LifecycleEntity[];
  /** Until the author has written roles, nobody's lack of access is a mistake. */
  readonly hasRoles: boolean;
  private readonly reasoner: Reasoner;

  constructor(readonly model: Model) {
    this.schema = schemaOf(model);
    this.reasoner = new Reasoner(this.schema);
    this.lifecycleEntities = model.entities.filter(
      (entity): entity is LifecycleEntity => !!entity.lifecycle,
    );
    this.hasRoles = model.roles.some(({ position }) => position);
  }

  /** Whether it is proved that `condition` cannot hold in circumstances that can themselves occur. */
  async isNever(condition: Node, ...circumstances: Node[]): Promise<boolean> {
    if (condition === ALWAYS) return false;
    return this.reasoner.isImpossible(allOf([...circumstances, condition]));
  }

  async isNeverFor(
    audiences: Audience[],
    condition: (audience: Audience) => Node,
  ): Promise<boolean> {
    for (const audience of audiences) {
      const own = condition(audience);
      if (!(await this.isNever(own, isAmong(this.model, this.schema, audience, own)))) return false;
    }
    return true;
  }

  /** A confirmed example in words, which are empty if the condition reads no data. */
  async exampleOf(condition: Node): Promise<string | undefined> {
    if (await this.isNever(condition)) return undefined;
    const example = await this.reasoner.exampleOf(condition);
    return example && exampleInWords(example, this.schema, this.model.purpose);
  }
}
