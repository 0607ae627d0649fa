import { closest, suggestion } from '../../core/suggest.ts';
import { type Located, quote, Reporter, type Span } from '../reporter.ts';
import { type Entry, isNull, type Scalar, type YamlNode } from './node.ts';
import { pastedFault } from './pasted.ts';

export type JsonSchema = Record<string, unknown>;

/** What may be written in one place: how to read it, and how to describe it to an editor. */
export interface Shape<Value> {
  /** Gives nothing only after reporting why. `owner` is the key that the node stands under. */
  read(node: YamlNode, reporter: Reporter, owner: Scalar): Value | undefined;
  schema: JsonSchema;
}

export type ValueOf<Of> = Of extends Shape<infer Value> ? Value : never;

export interface Key<Value> extends Shape<Value> {
  required: boolean;
}

export function optional<Value>(shape: Shape<Value>, description: string): Key<Value> {
  return { read: shape.read, schema: { description, ...shape.schema }, required: false };
}

export function required<Value>(shape: Shape<Value>, description: string): Key<Value> {
  return { ...optional(shape, description), required: true };
}

/**
 * A map with fixed keys, as far as it could be read. A key that is in `keys` but has no value was
 * at fault, and has been reported.
 */
export type Draft<Keys> = { [Name in keyof Keys]?: ValueOf<Keys[Name]> } & {
  /** Where to report a fault of the map as a whole: at its name, or at its start if it has none. */
  span: Span;
  keys: { [Name in keyof Keys]?: Span };
  /**
   * Whether it had an unknown key. That may be a missing key misspelt, so those are not reported.
   */
  hasStrayKey: boolean;
};

export function record<Keys extends Record<string, Key<unknown>>>(keys: Keys): Shape<Draft<Keys>> {
  const names = Object.keys(keys);
  const needed = names.filter((name) => keys[name]?.required);
  return {
    schema: {
      type: needed.length > 0 ? 'object' : ['object', 'null'],
      properties: Object.fromEntries(names.map((name) => [name, keys[name]?.schema])),
      ...(needed.length > 0 && { required: needed }),
      additionalProperties: false,
    },
    read(node, reporter, owner) {
      const entries = entriesOf(node, reporter, owner, `a map with ${listOfKeys(names)}`);
      if (!entries) return undefined;
      const values: Record<string, unknown> = {};
      const spans: Record<string, Span> = {};
      const unused = names.filter((name) => !entries.some(({ key }) => key.value === name));
      let hasStrayKey = false;
      for (const { key, value } of entries) {
        const isKnown = names.includes(key.value);
        if (!isKnown) reportUnknownKey(key, names, reporter);
        // A misspelt key is read as what it meant, so that nothing else reports it missing.
        const name = isKnown ? key.value : closest(key.value.slice(0, 100), unused);
        if (name === undefined) hasStrayKey = true;
        else {
          spans[name] = key.span;
          values[name] = keys[name]?.read(value, isKnown ? reporter : new Reporter(), key);
        }
      }
      for (const name of needed) {
        if (spans[name] || hasStrayKey) continue;
        const help = String(keys[name]?.schema.description);
        reporter.error(owner.span, 'missing-key', `This needs \`${name}\`.`, help);
      }
      return { ...values, span: owner.span, keys: spans, hasStrayKey } as Draft<Keys>;
    },
  };
}

function listOfKeys(names: string[]): string {
  const shown = names.filter((name) => !['label', 'help', 'allow'].includes(name)).slice(0, 3);
  return `keys such as ${shown.map(quote).join(', ')}`;
}

function reportUnknownKey(key: Scalar, names: string[], reporter: Reporter): void {
  // The key may be a definition that is indented too little, so its uses are not reported too.
  reporter.suppressUsesOf(key.value);
  const hints = [reporter.whereKeyBelongs(key.value), suggestion(key.value, names)];
  let help = pastedFault(key.value) ?? (hints.filter(Boolean).join(' ') || undefined);
  if (key.value === '<<') help = 'YAML 1.2 has no merge key. Write the keys out.';
  if (/^\w+:\S/.test(key.value)) help = 'Put a space after the colon.';
  reporter.error(key.span, 'unknown-key', `${quote(key.value)} is not a key here.`, help);
}

export interface NamedDraft<Value> {
  name: Scalar;
  /** Absent if it was at fault; its name still counts as defined. */
  draft: Value | undefined;
}

/** A map whose keys the author chooses. */
export function named<Value>(shape: Shape<Value>, pattern?: RegExp): Shape<NamedDraft<Value>[]> {
  return {
    schema: {
      type: ['object', 'null'],
      ...(pattern && { propertyNames: { pattern: pattern.source } }),
      additionalProperties: shape.schema,
    },
    read: (node, reporter, owner) =>
      entriesOf(node, reporter, owner, 'a map from names to what they stand for')?.map(
        ({ key, value }) => ({
          name: key,
          draft: reporter.inDefinition([key.span, value.span], () =>
            shape.read(value, reporter, key),
          ),
        }),
      ),
  };
}

function entriesOf(
  node: YamlNode,
  reporter: Reporter,
  owner: Scalar,
  expected: string,
): Entry[] | undefined {
  if (node.kind === 'mapping') return node.entries;
  return isNull(node) ? [] : wrongShape(node, reporter, owner, expected);
}

/** A list. One item may stand for a list of one. */
export function list<Value>(shape: Shape<Value>): Shape<Value[]> {
  return {
    schema: { anyOf: [{ type: 'array', items: shape.schema }, shape.schema] },
    read(node, reporter, owner) {
      if (isNull(node)) return wrongShape(node, reporter, owner, 'a list');
      const items = node.kind === 'sequence' ? node.items : [node];
      const values = items.flatMap((item) => {
        const value = shape.read(item, reporter, { ...owner, span: headOf(item) });
        return value === undefined ? [] : [value];
      });
      return values.length === 0 && items.length > 0 ? undefined : values;
    },
  };
}

function headOf(node: YamlNode): Span {
  return (node.kind === 'mapping' && node.entries[0]?.key.span) || node.span;
}

export function nonEmpty<Value>(shape: Shape<Value[]>): Shape<Value[]> {
  return refine(shape, (items, span, reporter, owner) =>
    items.length > 0
      ? items
      : reporter.error(span, 'empty-value', `${quote(owner.value)} needs at least one item.`),
  );
}

/** Reads as `chosen` where `test` holds, and else as `other`. */
export function either<A, B>(
  test: (node: YamlNode) => boolean,
  chosen: Shape<A>,
  other: Shape<B>,
): Shape<A | B> {
  return {
    schema: { anyOf: [chosen.schema, other.schema] },
    read: (node, reporter, owner) => (test(node) ? chosen : other).read(node, reporter, owner),
  };
}

/** A map in which `key: value` alone may be written as `value`. */
export function withShorthand<Value>(
  shape: Shape<Value>,
  key: string,
  schema: JsonSchema,
): Shape<Value> {
  return {
    schema: { anyOf: [schema, shape.schema] },
    read(node, reporter, owner) {
      if (node.kind === 'mapping' || isNull(node)) return shape.read(node, reporter, owner);
      const entries = [{ key: { ...owner, value: key }, value: node }];
      return shape.read({ kind: 'mapping', span: node.span, entries }, reporter, owner);
    },
  };
}

export function refine<From, To>(
  shape: Shape<From>,
  convert: (value: From, span: Span, reporter: Reporter, owner: Scalar) => To | undefined,
): Shape<To> {
  return {
    schema: shape.schema,
    read(node, reporter, owner) {
      const value = shape.read(node, reporter, owner);
      const span = node.span.end > node.span.start ? node.span : owner.span;
      return value === undefined ? undefined : convert(value, span, reporter, owner);
    },
  };
}

export function located<Value>(shape: Shape<Value>): Shape<Located<Value>> {
  return refine(shape, (value, span) => ({ value, span }));
}

export function wrongShape(
  node: YamlNode,
  reporter: Reporter,
  owner: Scalar,
  expected: string,
  help?: string,
): undefined {
  if (node.kind === 'faulty') return undefined;
  const subject = quote(owner.value);
  if (isNull(node)) {
    return reporter.error(
      owner.span,
      'empty-value',
      `${subject} is empty.`,
      `It takes ${expected}.`,
    );
  }
  const found = node.kind === 'scalar' ? quote(node.value) : KINDS[node.kind];
  const message = `${subject} takes ${expected}, not ${found}.`;
  return reporter.error(node.span, 'wrong-shape', message, help);
}

const KINDS = { sequence: 'a list', mapping: 'a map' };
