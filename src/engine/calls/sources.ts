import { type Permissions, permissionsOf } from '../../core/access/permissions.ts';
import { childrenOf, mentions, type Node, type Template } from '../../core/expression/tree.ts';
import { itemType, listOf } from '../../core/expression/types.ts';
import type { OfKind } from '../../core/kinds.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import { asList, identity } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { readableIds } from '../read/get.ts';
import { grantedFields } from '../read/granted-fields.ts';
import type { ReaderView } from '../read/render.ts';
import type { Step, WriteContext } from '../write/write-context.ts';

// A notification's text is written at its event, but its mail may leave days later. So it keeps a
// list of what it shows, and is mailed only if its reader may still read all of that.

/** Some fields of one record. */
export interface Source {
  entity: string;
  /** Null for a record that the event deleted. Only its reader's roles can be checked. */
  id: string | null;
  fields: string[];
  /** Whether the text is one of the record's comments. */
  isComment?: boolean;
}

type Loop = OfKind<Node, 'iterate'>;

/** A field of a record that a text quotes. With `loop`, it quotes that field for each item of a list. */
interface Quote {
  member: OfKind<Node, 'member'>;
  entity: string;
  loop?: Loop;
}

/**
 * The fields that an expression quotes. Items that it only tests or adds up are left out: there may
 * be thousands, and losing sight of one must not hold the mail back.
 */
function* quotesIn(node: Node, loops: Loop[] = [], isTotalled = false): Generator<Quote> {
  // An id is read from the reference itself, also by someone who cannot read its record.
  if (node.kind === 'member' && node.target.type.kind === 'record' && node.name !== 'id') {
    const quote = { member: node, entity: node.target.type.entity };
    const loopsOf = (part: Node) => loops.filter(({ variable }) => mentions(part, variable));
    const [loop, another] = loopsOf(node);
    if (!loop) yield quote;
    else if (loop.operation === 'map' && !isTotalled && !another && !loopsOf(loop.list).length)
      yield { ...quote, loop };
  }
  // The references that a closure follows only lead to what is quoted.
  if (node.kind === 'closure') return yield* quotesIn(node.start, loops, isTotalled);
  const isTotal = node.kind === 'aggregate' && ['size', 'sum'].includes(node.operation);
  for (const child of childrenOf(node)) {
    const isBody = node.kind === 'iterate' && child === node.body;
    yield* quotesIn(child, isBody ? [...loops, node] : loops, isTotalled || isTotal);
  }
}

/** The step's record, and those that the templates quote, with the fields that `view` shows of them. */
export async function sourcesOf(
  reader: WriteContext,
  view: ReaderView,
  step: Step | undefined,
  templates: Template[],
): Promise<Source[]> {
  const sources = new Map<string, Source>();
  function add(name: string, id: string, field?: string): void {
    const isDeleted = reader.dying.has(id);
    const source = sources.get(id) ?? { entity: name, id: isDeleted ? null : id, fields: [] };
    if (field && !source.fields.includes(field)) source.fields.push(field);
    sources.set(id, source);
  }
  const valuesOf = async (root: Node) =>
    asList(identity(await view.value({ source: '', root }))).filter((value) => value !== null);
  const idsOf = async (root: Node) => [...new Set(await valuesOf(root))] as string[];

  /** What was hidden at the event gave nothing away. */
  async function shownOwners({ member, entity: name, loop }: Quote): Promise<string[]> {
    if (!loop) return (await valuesOf(member)).length > 0 ? idsOf(member.target) : [];
    const owner = getNamed(reader.app.model.entities, name);
    const shown: string[] = [];
    for (const id of await idsOf({
      ...loop,
      body: member.target,
      type: listOf(member.target.type),
    }))
      if (findNamed((await grantedFields(reader, owner, id, 'read')) ?? [], member.name))
        shown.push(id);
    return shown;
  }

  if (step) add(step.entity.name, step.after.id);
  for (const root of templates.flat().flatMap((it) => (typeof it === 'string' ? [] : it.root))) {
    for (const quote of quotesIn(root))
      for (const id of await shownOwners(quote)) add(quote.entity, id, quote.member.name);
    // A record in a text shows its title.
    const type = itemType(root.type);
    if (type.kind !== 'record') continue;
    for (const id of await readableIds(reader, type.entity, await idsOf(root)))
      add(type.entity, id);
  }
  return [...sources.values()];
}

const couldRead = (permissions: Permissions, { entity, fields }: Source) =>
  ['id', ...fields].every((name) => permissions.covering(entity, 'read', name).length > 0);

export async function canStillRead(reader: Context, sources: Source[]): Promise<boolean> {
  const { model } = reader.app;
  for (const source of sources) {
    const entity = findNamed(model.entities, source.entity);
    if (!entity || !couldRead(permissionsOf(model, reader.actor), source)) return false;
    if (source.id === null) continue;
    const readable = await grantedFields(reader, entity, source.id, 'read');
    if (!readable || source.fields.some((name) => !findNamed(readable, name))) return false;
    if (source.isComment && !(await grantedFields(reader, entity, source.id, 'comment'))?.length)
      return false;
  }
  return true;
}
