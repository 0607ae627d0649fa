import { isList } from '../fields/traits.ts';
import type { Entity } from '../model/entity.ts';
import type { Node, Type } from './tree.ts';
import { fieldOf, recordType, UNKNOWN_PATH } from './types.ts';

// An amount may take its currency from a field, as `currency: =record.invoice.currency` says. Its
// type then holds the path to that field, written from the variables of the expression that reads
// it. Two amounts mix if their paths are equal, so each path is brought to its shortest form: from
// an invoice to one of its payments and back to `invoice` is the invoice again.

/** Where a value comes from. For a list, where each of its items does. */
export interface Origin {
  /** Such as `record.invoice`, or `UNKNOWN_PATH`. */
  path: string;
  /** For a row or an input: the record that it belongs to. */
  owner?: Origin;
  /** For an item of a `related` field: the reference that leads back, and where to. */
  back?: { field: string; to: Origin };
  /** For a variable: how many others of its name it hides. */
  depth?: number;
}

/** The origins of the variables that stand for the items of a list. */
export type Origins = ReadonlyMap<string, Origin>;

export const OWN_RECORD: Origin = { path: 'record' };
export const UNKNOWN_ORIGIN: Origin = { path: UNKNOWN_PATH };

/** Where these references lead, and at last the field that they reach. */
export function follow(start: Origin, names: string[]): Origin {
  return names.reduce((origin, name) => {
    if (origin.back?.field === name) return origin.back.to;
    return origin.path === UNKNOWN_PATH ? UNKNOWN_ORIGIN : { path: `${origin.path}.${name}` };
  }, start);
}

const startsAt = (variable: string, path = '') => path.split(/['.]/)[0] === variable;

/** Outside a list function, a path that starts at its variable no longer names one record. */
function outside(variable: string, { path, owner, back }: Origin): Origin {
  return {
    path: startsAt(variable, path) ? UNKNOWN_PATH : path,
    owner: owner && outside(variable, owner),
    back: back && { ...back, to: outside(variable, back.to) },
  };
}

export function originOf(entities: readonly Entity[], node: Node, origins?: Origins): Origin {
  if (node.kind === 'variable') {
    const owner = node.name === 'line' || node.name === 'input' ? OWN_RECORD : undefined;
    return origins?.get(node.name) ?? { path: node.name, owner };
  }
  if (node.kind === 'iterate' && node.operation === 'map') {
    const inner = withItem(entities, origins, node.variable, node.list);
    return outside(node.variable, originOf(entities, node.body, inner));
  }
  if (node.kind === 'iterate' || node.kind === 'aggregate')
    return originOf(entities, node.list, origins);
  if (node.kind !== 'member') return UNKNOWN_ORIGIN;
  const holder = originOf(entities, node.target, origins);
  if (node.type.kind !== 'list') return follow(holder, [node.name]);
  if (node.type.item.kind === 'line') return { ...UNKNOWN_ORIGIN, owner: holder };
  if (node.type.item.kind === 'object') return { ...UNKNOWN_ORIGIN, owner: holder.owner };
  const { to = '', from = '' } = fieldOf(entities, node.target.type, node.name) ?? {};
  const pointer = fieldOf(entities, recordType(to), from);
  return pointer && !isList(pointer)
    ? { ...UNKNOWN_ORIGIN, back: { field: from, to: holder } }
    : UNKNOWN_ORIGIN;
}

/** Adds a variable that stands for one item of `list` at a time. */
export function withItem(
  entities: readonly Entity[],
  origins: Origins | undefined,
  variable: string,
  list: Node,
): Origins {
  const items = originOf(entities, list, origins);
  // A variable that hides another of its name is told from it by a prime: `item'`.
  const depth = (origins?.get(variable)?.depth ?? -1) + 1;
  const path = items.path === UNKNOWN_PATH ? variable + "'".repeat(depth) : items.path;
  return new Map(origins).set(variable, { ...items, path, depth });
}

/** The type of a field, as it is when read from `holder`: a record, a row or an input. */
export function asReadFrom(type: Type, holderType: Type, holder: () => Origin): Type {
  if (type.kind !== 'number' || !type.currencyPath) return type;
  const [root = '', ...names] = type.currencyPath.split('.');
  let start = holder();
  if (root === 'record' && holderType.kind !== 'record') start = start.owner ?? UNKNOWN_ORIGIN;
  if (root === 'input') start = { path: root };
  return { ...type, currencyPath: follow(start, names).path };
}

/** A type as it is outside a list function, where each item may have had another currency. */
export function beyond(variable: string, type: Type): Type {
  if (type.kind === 'list') return { ...type, item: beyond(variable, type.item) };
  const isOfItem = type.kind === 'number' && startsAt(variable, type.currencyPath);
  return isOfItem ? { ...type, currencyPath: UNKNOWN_PATH } : type;
}

/** The plain number of an amount. */
export const withoutCurrency = (type: Type): Type =>
  type.kind === 'number' ? { kind: 'number', scale: type.scale } : type;
