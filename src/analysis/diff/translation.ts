import { usesCalendar } from '../../core/expression/functions.ts';
import { literal } from '../../core/expression/literals.ts';
import { fieldsReadBy } from '../../core/expression/reads.ts';
import { descendants, type Node, rewrite, type Type } from '../../core/expression/tree.ts';
import { fieldOf, itemType, recordType, typeOfField } from '../../core/expression/types.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { type Calendar, findNamed, getNamed, type Model } from '../../core/model/model.ts';
import { equals, variable } from '../logic/nodes.ts';
import { derived, FORMERLY, GIVEN_ROLES, type Schema, schemaOf } from '../logic/schema.ts';
import { choicesOf, isKept, pairsOf } from './pairs.ts';
import type { Renames } from './renames.ts';

type Owner = Extract<Type, { kind: 'record' | 'line' }>;

/** Equal for two trees that differ at most in labels and in which constant gave a value. */
export const fingerprint = memoize((node: Node): string =>
  JSON.stringify(node, (key, value) => {
    if (key === 'constant') return undefined;
    return key === 'type' ? value.kind : value;
  }),
);

const calendarText = ({ timezone, workdays, hours, holidays }: Calendar) =>
  JSON.stringify([timezone, workdays, hours, holidays]);

const optionsText = (options: { value: string }[] = []) =>
  JSON.stringify(options.map(({ value }) => value));

/**
 * Lets the solver compare conditions of two versions on the same records. Its schema is that of the
 * new version, with an extra field wherever the old one computed or stored a value differently.
 */
export class Translation {
  readonly schema: Schema;
  private readonly former: Schema;
  private readonly names = new Map<Field, string>();
  /** Fields whose values a migration converts, so that old and new cannot be compared. */
  private readonly converted = new Set<Field>();
  /** The options that the new version renames, old name to new, keyed by `optionsText`. */
  private readonly respelled = new Map<string, Map<string, string>>();

  constructor(
    private readonly old: Model,
    private readonly next: Model,
    private readonly renames: Renames,
  ) {
    this.former = schemaOf(old);
    const copy = (field: Field): Field => ({ ...field, fields: field.fields?.map(copy) });
    const removed = renames.entities.flatMap(({ from, to }) =>
      from && !to ? { ...from, fields: [] } : [],
    );
    const entities = [...schemaOf(next).entities, ...removed];
    this.schema = {
      calendar: next.purpose,
      constants: [...schemaOf(next).constants, ...this.former.constants],
      entities: entities.map((entity) => ({ ...entity, fields: entity.fields.map(copy) })),
    };
    const places = this.former.entities.flatMap(({ name: entity, fields }) =>
      fields.flatMap((field): [Owner, Field][] => [
        [{ kind: 'record', entity }, field],
        ...(field.fields ?? []).map((cell): [Owner, Field] => [
          { kind: 'line', entity, field: field.name },
          cell,
        ]),
      ]),
    );
    for (const [owner, field] of places) if (field.options) this.noteRespelling(owner, field);
    for (const [owner, field] of places) this.nameOf(owner, field);
  }

  /** An expression of the old version, in terms of `schema`. */
  node(root: Node): Node {
    return rewrite(root, (copy, original) => {
      const node = { ...copy, type: this.type(copy.type) };
      if (node.kind === 'entity') return { ...node, name: this.renames.entity(node.name) };
      if (node.kind === 'literal' && node.type.kind === 'text') {
        const value = this.respelled.get(optionsText(node.type.options))?.get(String(node.value));
        return value === undefined ? node : { ...node, value };
      }
      if (node.kind !== 'member' || original.kind !== 'member') return node;
      const owner = original.target.type;
      const field = fieldOf(this.former.entities, owner, node.name);
      return field ? { ...node, name: this.nameOf(owner as Owner, field) } : node;
    });
  }

  /** Whether a condition of `schema` rests on something of which the two versions cannot be compared. */
  isIncomparable(condition: Node): boolean {
    const fields = fieldsReadBy(this.schema.entities, condition).map(({ field }) => field);
    if (fields.some((field) => this.converted.has(field))) return true;
    if (calendarText(this.old.purpose) === calendarText(this.next.purpose)) return false;
    const roots = [condition, ...fields.flatMap(({ compute }) => compute?.root ?? [])];
    return roots
      .flatMap((root) => [...descendants(root)])
      .some((node) => node.kind === 'call' && usesCalendar(node.name));
  }

  private type(type: Type): Type {
    if (type.kind === 'list') return { ...type, item: this.type(type.item) };
    if (type.kind === 'object')
      return {
        ...type,
        members: type.members.map((own) => ({ ...own, type: this.type(own.type) })),
      };
    if (type.kind !== 'record' && type.kind !== 'line') return type;
    const entity = this.renames.entity(type.entity);
    if (type.kind === 'record') return { ...type, entity };
    const lines = getNamed(getNamed(this.former.entities, type.entity).fields, type.field);
    return { ...type, entity, field: this.nameOf({ kind: 'record', entity: type.entity }, lines) };
  }

  /** The fields of `schema` among which an old field belongs, and the one that succeeds it. */
  private placeOf(
    owner: Owner,
    { name }: Field,
  ): { entity: Entity; among: Field[]; successor?: Field } {
    const entity = getNamed(this.schema.entities, this.renames.entity(owner.entity));
    const now = this.type(owner) as Owner;
    const among =
      now.kind === 'line' ? (getNamed(entity.fields, now.field).fields ?? []) : entity.fields;
    const pairs = this.renames.fields(
      owner.entity,
      owner.kind === 'line' ? owner.field : undefined,
    );
    const present =
      name === GIVEN_ROLES ? name : pairs.find(({ from }) => from?.name === name)?.to?.name;
    return { entity, among, successor: findNamed(among, present ?? '') };
  }

  private valuePairs(owner: Owner, field: Field) {
    const { entity, successor } = this.placeOf(owner, field);
    const before = choicesOf(this.old, getNamed(this.old.entities, owner.entity), field);
    return pairsOf(before, successor ? choicesOf(this.next, entity, successor) : []);
  }

  /**
   * A literal does not know its field, only the list of options. So it is renamed only if every
   * field with those options renames it in the same way.
   */
  private noteRespelling(owner: Owner, field: Field): void {
    const pairs = this.valuePairs(owner, field).filter(isKept);
    const isMerge = new Set(pairs.map(({ to }) => to)).size < pairs.length;
    const own = new Map(isMerge ? [] : pairs.map(({ from, to }) => [from.name, to.name]));
    const key = optionsText(field.options);
    const agrees =
      JSON.stringify([...own]) === JSON.stringify([...(this.respelled.get(key) ?? own)]);
    this.respelled.set(key, agrees ? own : new Map());
  }

  private nameOf(owner: Owner, field: Field): string {
    const name = this.names.get(field) ?? this.admit(owner, field);
    this.names.set(field, name);
    return name;
  }

  private admit(owner: Owner, field: Field): string {
    const { entity, among, successor } = this.placeOf(owner, field);
    // The formula of computed lines has the type of those very lines, and so asks for their name.
    if (field.fields) this.names.set(field, successor?.name ?? field.name + FORMERLY);
    const compute = field.compute && derived(this.node(field.compute.root));
    const to = field.to && this.renames.entity(field.to);
    const own: Field = {
      ...field,
      name: field.name + FORMERLY,
      label: successor ? successor.label + FORMERLY : field.label,
      compute,
      to,
      fields: field.fields && [],
    };
    const shapeOf = (any: Field) => {
      const type = typeOfField(any, '');
      return [type.kind, itemType(type).kind, any.to].join();
    };
    const isAlike = successor && shapeOf(successor) === shapeOf(own);
    if (isAlike && compute && successor.compute) {
      const isSame = fingerprint(compute.root) === fingerprint(successor.compute.root);
      if (isSame && field.scale === successor.scale) return successor.name;
    } else if (isAlike && !compute && !successor.compute) {
      if (!this.share(owner, field, successor, own, entity)) return successor.name;
    } else if (successor && !isAlike) this.converted.add(own);
    among.push(own);
    return own.name;
  }

  /**
   * Widens `successor` so that it can hold the old field's values too. If the new version merges
   * values, one field cannot hold both: `successor` is then computed from `own`, which holds the
   * old values, and this returns true.
   */
  private share(owner: Owner, field: Field, successor: Field, own: Field, entity: Entity): boolean {
    // A record may date from either version, so only the constraints that both have are certain.
    successor.required &&= field.required;
    for (const bound of ['min', 'max'] as const) {
      const [before, after] = [field[bound], successor[bound]];
      if (!before || !after || fingerprint(before.root) !== fingerprint(after.root))
        successor[bound] = undefined;
    }
    if ((field.scale ?? 0) > (successor.scale ?? 0))
      Object.assign(successor, { type: field.type, scale: field.scale });
    if (!field.options || !successor.options) return false;

    const pairs = this.valuePairs(owner, field);
    const optionOf = ({ name, label }: { name: string; label: string }) => ({ value: name, label });
    // Removed roles stay among the options, so that the solver can be asked what their holders
    // lose.
    const gone =
      field.name === GIVEN_ROLES
        ? pairs.flatMap(({ from, to }) => (from && !to ? optionOf(from) : []))
        : [];
    const respelled = this.respelled.get(optionsText(field.options));
    const merged = pairs
      .filter(isKept)
      .filter(({ from, to }) => (respelled?.get(from.name) ?? from.name) !== to.name);
    successor.options = [...successor.options, ...gone];
    if (merged.length === 0) return false;

    own.options = [...pairs.flatMap(({ from, to }) => (to ? optionOf(from ?? to) : [])), ...gone];
    const holder = variable(
      owner.kind === 'line' ? 'line' : 'record',
      owner.kind === 'line' ? this.type(owner) : recordType(entity.name),
    );
    const stored: Node = {
      kind: 'member',
      type: typeOfField(own, entity.name),
      target: holder,
      name: own.name,
    };
    const type = itemType(stored.type);
    const mapped = (value: Node) =>
      merged.reduce<Node>((ifFalse, { from, to }) => {
        const condition = equals(value, literal(type, from.name));
        return { kind: 'conditional', type, condition, ifTrue: literal(type, to.name), ifFalse };
      }, value);
    successor.compute = derived(
      stored.type.kind === 'list'
        ? {
            kind: 'iterate',
            type: stored.type,
            operation: 'map',
            list: stored,
            variable: 'value',
            body: mapped(variable('value', type)),
          }
        : mapped(stored),
    );
    return true;
  }
}
