import type { Actor } from '../core/access/actor.ts';
import { permissionsOf } from '../core/access/permissions.ts';
import type { Rule } from '../core/model/entity.ts';
import type { Transition } from '../core/model/lifecycle.ts';
import type { Grant, Model, Position } from '../core/model/model.ts';
import { type App, entityNamed } from '../engine/context.ts';
import { findAsActor, inWrite } from '../engine/write/write.ts';

type Part = Rule | Grant | Transition;

interface Gap extends Position {
  kind: 'transition' | 'rule' | 'grant';
  entity: string;
  /** For a grant, its role's. */
  name: string;
  message: string;
}

export type CoverageReport = Record<`${Gap['kind']}s`, { exercised: number; total: number }> & {
  gaps: Gap[];
};

/** No step imports, adopts or exports. */
const BEYOND_SCENARIOS = ['import', 'adopt', 'export'];

/**
 * A transition is exercised by running, a rule by refusing something, and a grant by letting a step
 * succeed. A rule that always holds would not be missed if it were gone, so that does not count.
 */
export class Coverage {
  private readonly exercised = new Set<Part>();
  private readonly checked = new Set<Part>();
  /** The grants and transitions used by a write that may yet be refused. */
  private readonly provisional = new Set<Grant | Transition>();

  constructor(private readonly model: Model) {}

  readonly observe = (part: Part, outcome: boolean): void => {
    if ('can' in part || 'from' in part) this.provisional.add(part);
    else (outcome ? this.checked : this.exercised).add(part);
  };

  /** The engine also tests the grants of those whom it notifies; only the actor's own count. */
  confirm(actor: Actor = 'system'): void {
    const permissions = permissionsOf(this.model, actor);
    const isOwn = (grant: Grant) =>
      grant.can.some((action) => permissions.grantsFor(grant.entity, action).includes(grant));
    for (const part of this.provisional)
      if ('from' in part || isOwn(part)) this.exercised.add(part);
    this.takeBack();
  }

  takeBack(): void {
    this.provisional.clear();
  }

  /** Reads decide access within their SQL, so the engine is asked again, record by record. */
  async noteReads(app: App, actor: Actor, entity: string, ids: string[]): Promise<void> {
    await inWrite(app, actor, async (writing) => {
      for (const id of ids) await findAsActor(writing, entityNamed(app, entity), id);
    });
  }

  report(): CoverageReport {
    const parts = [...this.parts()];
    const missed = parts.filter(({ part }) => !this.exercised.has(part));
    const share = (wanted: Gap['kind']) => {
      const count = (among: typeof parts) => among.filter(({ kind }) => kind === wanted).length;
      return { exercised: count(parts) - count(missed), total: count(parts) };
    };
    return {
      transitions: share('transition'),
      rules: share('rule'),
      grants: share('grant'),
      gaps: missed.flatMap(({ part, ...gap }) =>
        part.position ? { ...gap, ...part.position } : [],
      ),
    };
  }

  private *parts(): Generator<Omit<Gap, keyof Position> & { part: Part }> {
    for (const { name: entity, lifecycle, rules } of this.model.entities) {
      for (const part of lifecycle?.transitions ?? []) {
        const message = `The transition ${entity}.${part.name} never runs.`;
        yield { part, kind: 'transition', entity, name: part.name, message };
      }
      for (const part of rules.filter((rule) => rule.check)) {
        const lack = this.checked.has(part) ? 'never refuses anything' : 'is never checked';
        const message = `The rule ${entity}.${part.name} ${lack}.`;
        yield { part, kind: 'rule', entity, name: part.name, message };
      }
    }
    for (const { name, grants } of this.model.roles) {
      for (const part of grants) {
        const { entity, can } = part;
        if (can.every((action) => BEYOND_SCENARIOS.includes(action))) continue;
        const message = `The grant to ${name} of ${can.join(', ')} on ${entity} is never used.`;
        yield { part, kind: 'grant', entity, name, message };
      }
    }
  }
}
