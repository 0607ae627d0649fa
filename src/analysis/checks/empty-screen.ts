import type { Permissions } from '../../core/access/permissions.ts';
import { literal } from '../../core/expression/literals.ts';
import type { Expression, Node } from '../../core/expression/tree.ts';
import { isVariable, rewrite } from '../../core/expression/tree.ts';
import { BOOLEAN } from '../../core/expression/types.ts';
import type { OfKind } from '../../core/kinds.ts';
import { ALWAYS_READABLE } from '../../core/model/built-in-fields.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { contentOf, type RecordSource, sourceOfTile } from '../../core/model/screen-kinds.ts';
import {
  type Audience,
  anyHolds,
  audiencesOf,
  isAvailable,
  linkAudiences,
  permissionsFor,
  roleNames,
} from '../audience.ts';
import { ALWAYS, allOf, NEVER, ownFieldIn, variable } from '../logic/nodes.ts';
import { code, theNamed } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

/** What identifies the viewer comes with the request, and needs no grant. */
const KNOWN_OF_USER = ['name', 'email', 'roles'];

/** Whether no grant lets the viewer read this field, on any record. */
function isHidden({ target, name }: OfKind<Node, 'member'>, permissions: Permissions): boolean {
  if (target.type.kind !== 'record' || name === 'id') return false;
  if (isVariable(target, 'user') && KNOWN_OF_USER.includes(name)) return false;
  return permissions.covering(target.type.entity, 'read', name).length === 0;
}

/** A screen sees null for what its viewer cannot read, so here any field may turn out null. */
function asSeen(where: Expression | undefined, entity: Entity, permissions: Permissions): Node {
  if (!where) return ALWAYS;
  let readsList = false;
  const seen = rewrite(where.root, (node, original) => {
    readsList ||= node.kind === 'iterate';
    if (node.kind === 'can') {
      const granted = anyHolds(permissions.grantsFor(entity.name, node.action));
      const allowed = allOf([granted, isAvailable(entity, node.action)]);
      return allOf([allowed, variable(`can ${node.action}`, BOOLEAN)]);
    }
    const own = ownFieldIn(node);
    if (node.kind !== 'member' || (own && ALWAYS_READABLE.includes(own))) return node;
    readsList ||= node.type.kind === 'list';
    const condition = isHidden(node, permissions)
      ? NEVER
      : variable(`sees ${JSON.stringify(original)}`, BOOLEAN);
    return {
      kind: 'conditional',
      type: node.type,
      condition,
      ifTrue: node,
      ifFalse: literal(node.type, null),
    };
  });
  // A list loses just its unreadable items, which is not modelled.
  return readsList ? ALWAYS : seen;
}

async function areEmpty(
  context: CheckContext,
  sources: RecordSource[],
  audiences: Audience[],
): Promise<boolean> {
  for (const { entity: name, action, where, needs } of sources) {
    const entity = getNamed(context.model.entities, name);
    const isEmpty = await context.isNeverFor(audiences, (audience) => {
      const permissions = permissionsFor(context.model, audience);
      return allOf([
        anyHolds(permissions.grantsFor(name, action)),
        ...needs.map((field) => anyHolds(permissions.covering(name, 'read', field))),
        asSeen(where, entity, permissions),
      ]);
    });
    if (!isEmpty) return false;
  }
  return true;
}

const HELP =
  'Screens never grant. Check its `for` and `where` against the grants: a field that the viewer cannot read is null, even one of `user`.';

export async function* emptyScreen(context: CheckContext): AsyncIterable<Finding> {
  if (!context.hasRoles) return;
  const all = roleNames(context.model);
  const anyone = [all, ...[...all, 'public'].flatMap(audiencesOf), ...linkAudiences(context.model)];
  for (const screen of context.model.screens) {
    const { sources, tiles = [] } = contentOf(screen);
    if (sources.length === 0) continue;
    const [at, subject] = [screen.position, `screen ${code(screen.route)}`];
    const blind = [];
    for (const role of screen.for ?? [])
      if (await areEmpty(context, sources, audiencesOf(role))) blind.push(role);
    const audiences =
      screen.for && !screen.for.includes('public')
        ? [screen.for, ...screen.for.flatMap(audiencesOf)]
        : anyone;
    if (blind.length > 0) {
      yield {
        at,
        message: `The ${subject} shows nothing to ${theNamed('role', blind)}.`,
        help: HELP,
      };
    } else if (!screen.for && (await areEmpty(context, sources, anyone))) {
      yield { at, message: `The ${subject} shows nothing to any role.`, help: HELP };
    } else {
      for (const tile of tiles) {
        if (!(await areEmpty(context, [sourceOfTile(tile)], audiences))) continue;
        yield {
          at,
          message: `The tile ${code(tile.title)} of the ${subject} shows its audience nothing.`,
          help: HELP,
        };
      }
    }
  }
}
