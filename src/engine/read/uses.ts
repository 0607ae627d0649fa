import { negation } from '../../core/expression/build.ts';
import { childrenOf, type Expression, type Node } from '../../core/expression/tree.ts';
import { fieldOf, itemType } from '../../core/expression/types.ts';
import type { OfKind } from '../../core/kinds.ts';
import type { Payload } from '../../core/model/call.ts';
import { getNamed } from '../../core/model/model.ts';
import { asList, identity, type Value, type Values } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { resolve } from '../resolve.ts';

// Finds which fields of which records go into a text that is about to be stored.

export interface Use {
  /** The record that was read, with its entity and the field. */
  source: string;
  entity: string;
  field: string;
  /** False if the text only names a computed field that is worked out from this one. */
  isNamed: boolean;
}

/** The items that bear on a list function's result. Those that a condition turns down do not. */
function itemsThatCount(loop: OfKind<Node, 'iterate'>): Node {
  const { operation, list, body } = loop;
  if (operation === 'map' || operation === 'sortBy') return list;
  if (operation === 'filter' || operation === 'find') return loop;
  const decides = operation === 'all' ? negation(body) : body;
  return { ...loop, operation: 'filter', type: list.type, body: decides };
}

export class UseFinder {
  readonly uses = new Map<string, Use>();
  private readonly titled = new Set<string>();

  /** `matters` can pass over parts of an expression, and so spare the queries for them. */
  constructor(
    private readonly context: Context,
    private readonly matters: (node: Node) => boolean = () => true,
  ) {}

  private async itemsOf(root: Node, variables: Values): Promise<Value[]> {
    return asList(await resolve(this.context, { source: '', root }, variables));
  }

  /** Whether it was not known before. */
  private add(entity: string, record: Value, field: string, isNamed: boolean): boolean {
    const source = identity(record) as string;
    const known = this.uses.get(`${source} ${field}`);
    if (!known || isNamed) this.uses.set(`${source} ${field}`, { source, entity, field, isNamed });
    return !known;
  }

  private async member(node: OfKind<Node, 'member'>, variables: Values, isNamed: boolean) {
    const { type } = node.target;
    const field = fieldOf(this.context.app.model.entities, type, node.name);
    // An id is read from the reference itself. A row's cells count as the field that holds the row.
    if (!field || node.name === 'id' || type.kind !== 'record') return;
    for (const owner of await this.itemsOf(node.target, variables)) {
      if (owner === null || !this.add(type.entity, owner, field.name, isNamed)) continue;
      if (field.compute) await this.node(field.compute.root, { record: owner }, false);
      const formulas = field.fields?.flatMap(({ compute }) => compute ?? []) ?? [];
      for (const line of formulas.length > 0 ? await this.itemsOf(node, variables) : [])
        for (const { root } of formulas) await this.node(root, { record: owner, line }, false);
    }
  }

  private async node(node: Node, variables: Values, isNamed: boolean): Promise<void> {
    if (!this.matters(node)) return;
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
  async shown({ root, currency }: Expression, variables: Values): Promise<void> {
    await this.node(root, variables, true);
    if (currency) await this.node(currency.root, variables, true);
    const type = itemType(root.type);
    if (type.kind !== 'record') return;
    const { title } = getNamed(this.context.app.model.entities, type.entity);
    for (const record of await this.itemsOf(root, variables)) {
      if (record === null || this.titled.has(identity(record) as string)) continue;
      this.titled.add(identity(record) as string);
      this.add(type.entity, record, 'id', true);
      for (const part of title) if (typeof part !== 'string') await this.shown(part, { record });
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
