import { allOf, anyOf, equals, includes, memberOf, USER, variable } from '../expression/build.ts';
import { isVariable, type Node, rewrite } from '../expression/tree.ts';
import { itemType, listOf, recordType } from '../expression/types.ts';
import { memoize } from '../memo.ts';
import { type Denial, getNamed, type HeldThrough, type Model, type Role } from '../model/model.ts';
import { organisationOf } from './organisations.ts';

// A member role is one with `heldThrough`: a person holds it within each organisation where they
// have a membership, which is a record of the entity that it names. This module says that in
// ordinary expressions, so that the engine and the analysis need no second notion of access:
//
//   record.job.org in Membership.filter(m, m.person == user && m.role == 'owner').map(m, m.org)

type Holding = Pick<Role, 'name' | 'includes' | 'heldThrough'>;
type Definitions = Pick<Model, 'entities'> & { roles: readonly Holding[] };

/** The variables of these lists. An author's cannot have a space, so none is ever hidden. */
const [OWN, FELLOW] = ['the membership', 'the fellow membership'];

export const memberRolesOf = memoize((model: Model) =>
  model.roles.filter((role) => role.heldThrough),
);

/** The `where` of a grant or a denial as its author wrote it, for describing it. */
export const writtenWhere = (part: Denial) => (part.member ?? part.link ?? part).where;

/** One kind of membership, as seen from inside a list of them. */
interface Membership {
  person: Node;
  organisation: Node;
  /** The value of `item` for each membership that gives the role and meets `condition`. */
  select(condition: Node, item: Node): Node;
}

/** Roles that are held through the same field of the same entity share one list. */
function membershipsOf({ entities }: Definitions, roles: Holding[], name: string): Membership[] {
  const groups = new Map<string, [HeldThrough, ...HeldThrough[]]>();
  for (const way of roles.flatMap((role) => role.heldThrough ?? [])) {
    const key = `${way.entity}.${way.person}`;
    groups.set(key, [way, ...(groups.get(key) ?? [])]);
  }
  return [...groups.values()].map((ways) => {
    const entity = getNamed(entities, ways[0].entity);
    const record = variable(name, recordType(entity.name));
    const aboutIt = (root: Node) =>
      rewrite(root, (node) => (isVariable(node, 'record') ? record : node));
    const gives = anyOf(ways.map(({ where }) => allOf(where ? [aboutIt(where.root)] : [])));
    const all: Node = { kind: 'entity', type: listOf(record.type), name: entity.name };
    const over = (list: Node, operation: 'filter' | 'map', body: Node, { type }: Node): Node => ({
      kind: 'iterate',
      type: listOf(type),
      operation,
      list,
      variable: name,
      body,
    });
    return {
      person: memberOf(record, entity, ways[0].person),
      organisation: organisationOf(entities, record) as Node,
      select: (condition, item) =>
        over(over(all, 'filter', allOf([condition, gives]), record), 'map', item, item),
    };
  });
}

/** The role itself, and those that include it. */
const giving = ({ roles }: Definitions, role: string) =>
  roles.filter(({ name, includes }) => name === role || includes.includes(role));

/** Whether `user` holds a member role within an organisation. */
export function holdsWithin(model: Definitions, role: string, organisation: Node): Node {
  return anyOf(
    membershipsOf(model, giving(model, role), OWN).map((own) =>
      includes(own.select(equals(own.person, USER), own.organisation), organisation),
    ),
  );
}

/** Whether a person holds a member role within at least one organisation. */
export function holdsAnywhere(model: Definitions, role: string, person: Node): Node {
  return anyOf(
    membershipsOf(model, giving(model, role), OWN).map((own) =>
      includes(own.select(equals(own.person, person), own.person), person),
    ),
  );
}

/** Lists that between them hold the people with a member role within an organisation. */
export function holdersWithin(model: Definitions, role: string, organisation: Node): Node[] {
  return membershipsOf(model, giving(model, role), FELLOW).map((each) =>
    each.select(equals(each.organisation, organisation), each.person),
  );
}

/** Whether a person holds any role within an organisation, of this entity, that passes `test`. */
export function isMember(
  model: Definitions,
  entity: string,
  person: Node,
  test: (organisation: Node) => Node,
): Node {
  const roles = model.roles.filter((role) => role.heldThrough?.organisation === entity);
  return anyOf(
    membershipsOf(model, roles, FELLOW).map((each) =>
      includes(each.select(test(each.organisation), each.person), person),
    ),
  );
}

/** Makes a test for fellow members count only those of one organisation. */
export function withFellowsWithin({ entities }: Definitions, root: Node, id: Node): Node {
  return rewrite(root, (node) => {
    if (node.kind !== 'iterate' || node.variable !== FELLOW || node.operation !== 'filter')
      return node;
    const theirs = organisationOf(entities, variable(FELLOW, itemType(node.type))) as Node;
    return { ...node, body: allOf([equals(theirs, id), node.body]) };
  });
}

/**
 * Takes apart a list that this module has made. Such a list is short and can be found by an index,
 * so a query starts from it.
 */
export function membershipListIn(node: Node) {
  if (node.kind !== 'iterate' || ![OWN, FELLOW].includes(node.variable)) return undefined;
  if (node.operation !== 'map' || node.list.kind !== 'iterate') return undefined;
  const { list, body, variable } = node.list;
  return { records: list, variable, condition: body, item: node.body };
}
