import { isWritable } from '../../core/access/editable.ts';
import { READ_HISTORY } from '../../core/access/permissions.ts';
import { inputsOf } from '../../core/expression/reads.ts';
import type { Node } from '../../core/expression/tree.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { ALWAYS_READABLE } from '../../core/model/built-in-fields.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { isAvailable, readsRoles, SIGNED_IN } from '../audience.ts';
import {
  ALWAYS,
  allOf,
  conditionOf,
  inStates,
  isNull,
  NEVER,
  negation,
  ownFieldIn,
  variable,
} from '../logic/nodes.ts';
import { uncapitalized } from '../words.ts';
import { type AccessChange, type Principal, relevantFields, VISITORS } from './access-change.ts';
import type { Comparison } from './comparison.ts';
import { EffectiveAccess } from './effective-access.ts';
import { isKept, type Kept, type Pair } from './pairs.ts';
import { fingerprint } from './translation.ts';

const BY_FIELD = ['read', 'create', 'update'];

/** Compares what one principal may do with one entity in the old and the new version. */
export class AccessComparer {
  private readonly before: EffectiveAccess;
  private readonly after: EffectiveAccess;

  constructor(
    private readonly comparison: Comparison,
    private readonly principal: Principal,
    private readonly entity: Pair<Entity> & { to: Entity },
  ) {
    const { old, next, translation } = comparison;
    this.before = new EffectiveAccess(old, principal.holders[0], entity.from, (node) =>
      translation.node(node),
    );
    this.after = new EffectiveAccess(next, principal.holders[1], entity.to, (node) => node);
  }

  /**
   * Gives a change if there are records on which one version allows the action (`has`) and the
   * other does not grant it (`lacks`).
   */
  private async change(
    part: Pick<AccessChange, 'action' | 'isGain' | 'fields' | 'isAboutValues'>,
    has: Node,
    lacks: Node,
  ): Promise<AccessChange[]> {
    const { comparison, principal } = this;
    const beyond = allOf([has, negation(lacks)]);
    const needsRoles =
      principal.who === VISITORS || readsRoles(comparison.translation.schema, beyond);
    const known = needsRoles ? principal.exactly : SIGNED_IN;
    const possibility = await comparison.exceeds(has, lacks, known);
    if (possibility === 'never') return [];
    const entity = this.entity.to;
    const isCertain = possibility !== 'undecided';
    const states = isCertain ? await this.statesOf(allOf([known, beyond]), part.action) : undefined;
    const where = states ? inStates(entity, states) : ALWAYS;
    const isNever = (node: Node) => isCertain && comparison.isNever(allOf([known, where, node]));
    let extent: AccessChange['extent'] = part.isGain ? 'more' : 'some';
    if (await isNever(lacks)) {
      const leftOut = allOf([isAvailable(entity, part.action, part.fields?.[0]), negation(has)]);
      extent = !part.isGain || (await isNever(leftOut)) ? 'all' : 'some';
    }
    return [{ ...part, who: principal.who, entity, possibility, states, extent }];
  }

  /**
   * The states in which a condition can hold. Nothing if those are all the states in which the
   * action is available, since naming them would add nothing.
   */
  private async statesOf(condition: Node, action: string): Promise<string[] | undefined> {
    const entity = this.entity.to;
    const [states, available] = [[] as string[], [] as string[]];
    for (const { name } of entity.lifecycle?.states ?? []) {
      const isOutOfQuestion = (node: Node) =>
        this.comparison.isNever(allOf([inStates(entity, [name]), node]));
      if (!(await isOutOfQuestion(condition))) states.push(name);
      if (!(await isOutOfQuestion(isAvailable(entity, action)))) available.push(name);
    }
    return states.length > 0 && available.some((name) => !states.includes(name))
      ? states
      : undefined;
  }

  private isUnchanged(before: Node, after: Node): boolean {
    return (
      fingerprint(before) === fingerprint(after) &&
      !this.comparison.translation.isIncomparable(before)
    );
  }

  private fieldsFor(action: string): Kept<Field>[] {
    if (!this.entity.from || !BY_FIELD.includes(action)) return [];
    const pairs = this.comparison.renames.fields(this.entity.from.name).filter(isKept);
    return pairs.filter(({ from, to }) =>
      action === 'read' ? !ALWAYS_READABLE.includes(to.name) : isWritable(from) && isWritable(to),
    );
  }

  private async ofRecords(action: string): Promise<AccessChange[]> {
    const { before, after } = this;
    if (this.isUnchanged(before.may(action), after.may(action))) return [];
    const gains = await this.change(
      { action, isGain: true },
      after.can(action),
      before.may(action),
    );
    const losses = await this.change(
      { action, isGain: false },
      before.can(action),
      after.may(action),
    );
    const withheld: string[] = [];
    for (const gain of gains) {
      if (!BY_FIELD.includes(action) || gain.possibility === 'undecided') continue;
      const gained = allOf([after.can(action), negation(before.may(action))]);
      for (const { name } of relevantFields(this.entity.to, action))
        if (await this.comparison.isNever(allOf([gained, after.may(action, name)])))
          withheld.push(name);
    }
    return [...gains.map((gain) => ({ ...gain, withheld })), ...losses];
  }

  private async ofFields(action: string): Promise<AccessChange[]> {
    const { before, after } = this;
    const [mayBefore, mayAfter] = [before.may(action), after.may(action)];
    if (mayBefore === NEVER || mayAfter === NEVER) return [];
    const changes = [];
    for (const { from, to } of this.fieldsFor(action)) {
      const [old, next] = [before.may(action, from.name), after.may(action, to.name)];
      if (action === 'update')
        changes.push(...(await this.ofValues({ from, to }, allOf([old, next]))));
      // If the field's access equals its record's in both versions, `ofRecords` has reported the
      // change.
      const followsRecord =
        fingerprint(old) === fingerprint(mayBefore) && fingerprint(next) === fingerprint(mayAfter);
      if (followsRecord || this.isUnchanged(old, next)) continue;
      const part = { action, fields: [to.name] };
      const [gained, lost] = [
        allOf([after.can(action, to.name), mayBefore]),
        allOf([before.can(action, from.name), mayAfter]),
      ];
      changes.push(...(await this.change({ ...part, isGain: true }, gained, old)));
      changes.push(...(await this.change({ ...part, isGain: false }, lost, next)));
    }
    return changes;
  }

  /** Splitting or joining grants changes which values a field that their conditions read may be given. */
  private async ofValues({ from, to }: Kept<Field>, stays: Node): Promise<AccessChange[]> {
    const isRead = inputsOf(stays).some(
      (node) => ownFieldIn(node) === to.name && node.type.kind !== 'list',
    );
    const isSingle = [
      this.before.grants('update', from.name),
      this.after.grants('update', to.name),
    ].every(({ length }) => length < 2);
    const isDenied = [this.before, this.after].some((own) => own.denials('update').length > 0);
    if (!isRead || (isSingle && !isDenied)) return [];
    const value = `the new ${uncapitalized(to.label)}`;
    const [old, next] = [
      this.before.mayChange(from.name, value),
      this.after.mayChange(to.name, value),
    ];
    if (this.isUnchanged(old, next)) return [];
    const isGiven = to.required
      ? negation(isNull(variable(value, typeOfField(to, this.entity.to.name))))
      : ALWAYS;
    const editable = allOf([stays, isGiven, isAvailable(this.entity.to, 'update', to.name)]);
    const part = { action: 'update', fields: [to.name], isAboutValues: true };
    return [
      ...(await this.change({ ...part, isGain: true }, allOf([editable, next]), old)),
      ...(await this.change({ ...part, isGain: false }, allOf([editable, old]), next)),
    ];
  }

  /**
   * Changes to who sees the history of records that stay readable. History that is gained or lost
   * together with its record is covered by the change to `read`.
   */
  private async ofHistory(): Promise<AccessChange[]> {
    const { before, after } = this;
    const action = READ_HISTORY;
    const hasAll = (reach: EffectiveAccess) =>
      reach.grants(action).length === reach.grants('read').length;
    if (hasAll(before) && hasAll(after)) return [];
    const compare = async (kept: Node[], from?: string, to?: string) => {
      const [old, next] = [before.may(action, from), after.may(action, to)];
      if (kept.includes(NEVER) || this.isUnchanged(old, next)) return [];
      const part = { action, fields: to === undefined ? undefined : [to] };
      return [
        ...(await this.change({ ...part, isGain: true }, allOf([...kept, next]), old)),
        ...(await this.change({ ...part, isGain: false }, allOf([...kept, old]), next)),
      ];
    };
    const changes = await compare([before.may('read'), after.may('read')]);
    for (const { from, to } of this.fieldsFor('read')) {
      const isRead = [before.may('read', from.name), after.may('read', to.name)];
      const kept = [...isRead, before.may(action), after.may(action)];
      changes.push(...(await compare(kept, from.name, to.name)));
    }
    return changes;
  }

  /** Whether the principal's own denials of an action, or of the `read` that it needs, differ. */
  changesDenials(action: string): boolean {
    const denied = (reach: EffectiveAccess) =>
      [action, 'read'].flatMap((it) => reach.denials(it).map(({ where }) => conditionOf(where)));
    const old = denied(this.before).map((node) => this.comparison.translation.node(node));
    return old.map(fingerprint).join() !== denied(this.after).map(fingerprint).join();
  }

  async of(action: string): Promise<AccessChange[]> {
    if (action === READ_HISTORY) return this.ofHistory();
    return [...(await this.ofRecords(action)), ...(await this.ofFields(action))];
  }
}
