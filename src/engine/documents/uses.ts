import { permissionsOf } from '../../core/access/permissions.ts';
import { negation } from '../../core/expression/build.ts';
import { childrenOf, type Expression, type Node } from '../../core/expression/tree.ts';
import { fieldOf, itemType } from '../../core/expression/types.ts';
import { byKind, type OfKind } from '../../core/kinds.ts';
import type { Payload } from '../../core/model/call.ts';
import { type Document, expressionsIn, expressionsOfDocument } from '../../core/model/document.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import { asList, identity, type Value, type Values } from '../../core/values/value.ts';
import type { DocumentUse } from '../../store/tables/documents.ts';
import type { Context } from '../context.ts';
import { readableIds } from '../read/get.ts';
import { grantedFields } from '../read/granted-fields.ts';
import { resolve } from '../resolve.ts';

// A kept document is one file for all readers, so nothing can be left out of it for one of them.
// It keeps a list of the fields that went into it. That list says who may have it, and which
// erasures remove it, however the records and the specification change later.

/** The items that bear on a list function's result. Those that a condition turns down do not. */
function itemsThatCount(loop: OfKind<Node, 'iterate'>): Node {
  const { operation, list, body } = loop;
  if (operation === 'map' || operation === 'sortBy') return list;
  if (operation === 'filter' || operation === 'find') return loop;
  const decides = operation === 'all' ? negation(body) : body;
  return { ...loop, operation: 'filter', type: list.type, body: decides };
}

class UseFinder {
  readonly uses = new Map<string, DocumentUse>();
  private readonly titled = new Set<string>();

  constructor(private readonly context: Context) {}

  private async itemsOf(root: Node, variables: Values): Promise<Value[]> {
    return asList(await resolve(this.context, { source: '', root }, variables));
  }

  /** Whether it was not known before. */
  private add(entity: string, record: Value, field: string, isNamed: boolean): boolean {
    const source = identity(record) as string;
    const known = this.uses.get(`${source} ${field}`);
    if (!known || isNamed)
      this.uses.set(`${source} ${field}`, { source, entity, field, is_named: Number(isNamed) });
    return !known;
  }

  private async member(node: OfKind<Node, 'member'>, variables: Values, isNamed: boolean) {
    const { type } = node.target;
    const field = fieldOf(this.context.app.model.entities, type, node.name);
    // An id is read from the reference itself. A row's cells count as the field that holds the row.
    if (!field || node.name === 'id' || type.kind !== 'record') return;
    for (const owner of await this.itemsOf(node.target, variables)) {
      if (!this.add(type.entity, owner, field.name, isNamed)) continue;
      if (field.compute) await this.node(field.compute.root, { record: owner }, false);
      const formulas = field.fields?.flatMap(({ compute }) => compute ?? []) ?? [];
      for (const line of formulas.length > 0 ? await this.itemsOf(node, variables) : [])
        for (const { root } of formulas) await this.node(root, { record: owner, line }, false);
    }
  }

  private async node(node: Node, variables: Values, isNamed: boolean): Promise<void> {
    if (node.kind === 'iterate') {
      await this.node(node.list, variables, isNamed);
      for (const item of await this.itemsOf(itemsThatCount(node), variables))
        await this.node(node.body, { ...variables, [node.variable]: item }, isNamed);
      return;
    }
    for (const child of childrenOf(node)) await this.node(child, variables, isNamed);
    if (node.kind === 'member') await this.member(node, variables, isNamed);
  }

  /** A value that is shown. A record is shown by its title. */
  async shown({ root }: Expression, variables: Values): Promise<void> {
    await this.node(root, variables, true);
    const type = itemType(root.type);
    if (type.kind !== 'record') return;
    const { title } = getNamed(this.context.app.model.entities, type.entity);
    for (const record of await this.itemsOf(root, variables)) {
      if (record === null || this.titled.has(identity(record) as string)) continue;
      this.titled.add(identity(record) as string);
      this.add(type.entity, record, 'id', true);
      for (const part of expressionsIn(title)) await this.shown(part, { record });
    }
  }

  async payload(payload: Payload, variables: Values): Promise<void> {
    if ('value' in payload) return this.shown(payload.value, variables);
    if (!('each' in payload)) {
      const parts = 'list' in payload ? payload.list : payload.entries.map(({ value }) => value);
      for (const part of parts) await this.payload(part, variables);
      return;
    }
    await this.node(payload.each.root, variables, true);
    for (const item of await this.itemsOf(payload.each.root, variables))
      await this.payload(payload.values, { ...variables, item });
  }
}

const asPayload = (expressions: Expression[]) => expressions.map((value) => ({ value }));

const partsOf = byKind<Document, Payload[]>({
  pdf: ({ fileName, values, qr }) => [
    values,
    ...asPayload([...expressionsIn(fileName), ...qr.map(({ value }) => value)]),
  ],
  calendar: (document) => asPayload(expressionsOfDocument(document)),
});

/** The fields that go into a record's document, as the system reads them. */
export async function usesOf(
  context: Context,
  document: Document,
  record: Value,
): Promise<DocumentUse[]> {
  const finder = new UseFinder(context);
  await finder.payload({ list: partsOf(document) }, { record });
  return [...finder.uses.values()];
}

/**
 * Whether the actor reads all of these fields now. Where the record or the field no longer exists,
 * it is enough that one of their grants would cover it.
 */
export async function readsAll(reader: Context, uses: DocumentUse[]): Promise<boolean> {
  const { model } = reader.app;
  const permissions = permissionsOf(model, reader.actor);
  const granted = new Map<string, Awaited<ReturnType<typeof grantedFields>>>();
  for (const { source, entity: name, field } of uses) {
    const entity = findNamed(model.entities, name);
    if (!entity) continue;
    const covering = permissions.covering(name, 'read', field);
    if (covering.length === 0) return false;
    if (covering.some(({ where }) => !where)) continue;
    if (!granted.has(source))
      granted.set(source, await grantedFields(reader, entity, source, 'read'));
    const fields = granted.get(source);
    if (fields && findNamed(entity.fields, field) && !findNamed(fields, field)) return false;
    if (!fields && (await readableIds({ ...reader, actor: 'system' }, name, [source])).size > 0)
      return false;
  }
  return true;
}
