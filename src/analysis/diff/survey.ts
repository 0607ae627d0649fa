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
  inStates,
  isNull,
  NEVER,
  negation,
  ownFieldIn,
  variable,
} from '../logic/nodes.ts';
import { uncapitalized } from '../words.ts';
import { type AccessShift, type Party, relevantFields, VISITORS } from './access-shift.ts';
import type { Comparison } from './comparison.ts';
import { isKept, type Kept, type Pair } from './pairs.ts';
import { Reach } from './reach.ts';
import { fingerprint } from './translation.ts';

const BY_FIELD = ['read', 'create', 'update'];

/** Compares what one party may do with one entity. */
export class Survey {
  private readonly before: Reach;
  private readonly after: Reach;

  constructor(
    private readonly comparison: Comparison,
    private readonly party: Party,
    private readonly entity: Pair<Entity> & { to: Entity },
  ) {
    const { old, next, translation } = comparison;
    this.before = new Reach(old, party.holders[0], entity.from, (node) => translation.node(node));
    this.after = new Reach(next, party.holders[1], entity.to, (node) => node);
  }

  /** `has` is what one version allows and `lacks` what the other grants. */
  private async shift(
    part: Pick<AccessShift, 'action' | 'isGain' | 'fields' | 'isAboutValues'>,
    has: Node,
    lacks: Node,
  ): Promise<AccessShift[]> {
    const { comparison, party } = this;
    const beyond = allOf([has, negation(lacks)]);
    const needsRoles = party.who === VISITORS || readsRoles(comparison.translation.schema, beyond);
    const known = needsRoles ? party.exactly : SIGNED_IN;
    const possibility = await comparison.exceeds(has, lacks, known);
    if (possibility === 'never') return [];
    const entity = this.entity.to;
    const isCertain = possibility !== 'undecided';
    const states = isCertain ? await this.statesOf(allOf([known, beyond]), part.action) : undefined;
    const where = states ? inStates(entity, states) : ALWAYS;
    const isNever = (node: Node) => isCertain && comparison.isNever(allOf([known, where, node]));
    let extent: AccessShift['extent'] = part.isGain ? 'more' : 'some';
    if (await isNever(lacks)) {
      const leftOut = allOf([isAvailable(entity, part.action, part.fields?.[0]), negation(has)]);
      extent = !part.isGain || (await isNever(leftOut)) ? 'all' : 'some';
    }
    return [{ ...part, who: party.who, entity, possibility, states, extent }];
  }

  /** The states in which a condition can hold, unless they are all in which the action is available. */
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
      fingerprint(before) === fingerprint(after) && !this.comparison.translation.isDoubtful(before)
    );
  }

  private fieldsFor(action: string): Kept<Field>[] {
    if (!this.entity.from || !BY_FIELD.includes(action)) return [];
    const pairs = this.comparison.renames.fields(this.entity.from.name).filter(isKept);
    return pairs.filter(({ from, to }) =>
      action === 'read' ? !ALWAYS_READABLE.includes(to.name) : isWritable(from) && isWritable(to),
    );
  }

  private async ofRecords(action: string): Promise<AccessShift[]> {
    const { before, after } = this;
    if (this.isUnchanged(before.may(action), after.may(action))) return [];
    const gains = await this.shift({ action, isGain: true }, after.can(action), before.may(action));
    const losses = await this.shift(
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

  private async ofFields(action: string): Promise<AccessShift[]> {
    const { before, after } = this;
    const [mayBefore, mayAfter] = [before.may(action), after.may(action)];
    if (mayBefore === NEVER || mayAfter === NEVER) return [];
    const shifts = [];
    for (const { from, to } of this.fieldsFor(action)) {
      const [old, next] = [before.may(action, from.name), after.may(action, to.name)];
      if (action === 'update')
        shifts.push(...(await this.ofValues({ from, to }, allOf([old, next]))));
      // Then the field is gained and lost with its record, which is told already.
      const followsRecord =
        fingerprint(old) === fingerprint(mayBefore) && fingerprint(next) === fingerprint(mayAfter);
      if (followsRecord || this.isUnchanged(old, next)) continue;
      const part = { action, fields: [to.name] };
      const [gained, lost] = [
        allOf([after.can(action, to.name), mayBefore]),
        allOf([before.can(action, from.name), mayAfter]),
      ];
      shifts.push(...(await this.shift({ ...part, isGain: true }, gained, old)));
      shifts.push(...(await this.shift({ ...part, isGain: false }, lost, next)));
    }
    return shifts;
  }

  /** Splitting or joining grants changes which values a field that their conditions read may be given. */
  private async ofValues({ from, to }: Kept<Field>, stays: Node): Promise<AccessShift[]> {
    const isRead = inputsOf(stays).some(
      (node) => ownFieldIn(node) === to.name && node.type.kind !== 'list',
    );
    const isSingle = [
      this.before.grants('update', from.name),
      this.after.grants('update', to.name),
    ].every(({ length }) => length < 2);
    if (!isRead || isSingle) return [];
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
      ...(await this.shift({ ...part, isGain: true }, allOf([editable, next]), old)),
      ...(await this.shift({ ...part, isGain: false }, allOf([editable, old]), next)),
    ];
  }

  /** History that comes or goes with what is read is told already; this is about what stays readable. */
  private async ofHistory(): Promise<AccessShift[]> {
    const { before, after } = this;
    const action = READ_HISTORY;
    const hasAll = (reach: Reach) => reach.grants(action).length === reach.grants('read').length;
    if (hasAll(before) && hasAll(after)) return [];
    const compare = async (kept: Node[], from?: string, to?: string) => {
      const [old, next] = [before.may(action, from), after.may(action, to)];
      if (kept.includes(NEVER) || this.isUnchanged(old, next)) return [];
      const part = { action, fields: to === undefined ? undefined : [to] };
      return [
        ...(await this.shift({ ...part, isGain: true }, allOf([...kept, next]), old)),
        ...(await this.shift({ ...part, isGain: false }, allOf([...kept, old]), next)),
      ];
    };
    const shifts = await compare([before.may('read'), after.may('read')]);
    for (const { from, to } of this.fieldsFor('read')) {
      const isRead = [before.may('read', from.name), after.may('read', to.name)];
      const kept = [...isRead, before.may(action), after.may(action)];
      shifts.push(...(await compare(kept, from.name, to.name)));
    }
    return shifts;
  }

  async of(action: string): Promise<AccessShift[]> {
    if (action === READ_HISTORY) return this.ofHistory();
    return [...(await this.ofRecords(action)), ...(await this.ofFields(action))];
  }
}
