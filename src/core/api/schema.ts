// JSON Schemas that carry the TypeScript type of their values. They are plain data, which OpenAPI
// and MCP publish as it is, and from which the server validates requests.

declare const VALUE: unique symbol;

export interface JsonSchema {
  type?: string | string[];
  enum?: readonly string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  pattern?: string;
  description?: string;
  [keyword: string]: unknown;
}

export interface Schema<Value> extends JsonSchema {
  /** Exists for the compiler alone. As a function, it admits neither a wider nor a narrower type. */
  readonly [VALUE]?: (value: Value) => Value;
}

/** A property that may be left out. */
class Optional<Inner extends JsonSchema> {
  constructor(readonly schema: Inner) {}
}

export type Properties = Record<string, JsonSchema | Optional<JsonSchema>>;

/** The type of a schema's values. */
export type Static<Given> = Given extends { readonly [VALUE]?: (value: never) => infer Value }
  ? Value
  : never;

type Flat<Value> = { [Name in keyof Value]: Value[Name] };

type ObjectOf<Given> = Flat<
  {
    [Name in keyof Given as Given[Name] extends Optional<JsonSchema> ? never : Name]: Static<
      Given[Name]
    >;
  } & {
    [Name in keyof Given as Given[Name] extends Optional<JsonSchema>
      ? Name
      : never]?: Given[Name] extends Optional<infer Inner> ? Static<Inner> : never;
  }
>;

/** One schema for each property of an interface, and no other. */
type PropertiesOf<Value> = {
  [Name in keyof Value]-?: undefined extends Value[Name]
    ? Optional<Schema<Exclude<Value[Name], undefined>>>
    : Schema<Value[Name]>;
};

export const TEXT: Schema<string> = { type: 'string' };
export const TEXT_OR_NULL: Schema<string | null> = { type: ['string', 'null'] };
export const FLAG: Schema<boolean> = { type: 'boolean' };
export const INTEGER: Schema<number> = { type: 'integer' };
/** A body or an answer that is not JSON. */
export const BYTES: Schema<unknown> = { type: 'string', format: 'binary' };
/** Text that a handler writes as it comes. */
export const STREAM: Schema<unknown> = { type: 'string' };

export function optional<Value>(schema: Schema<Value>, description?: string) {
  return new Optional(description ? described(schema, description) : schema);
}

export const described = <Value>(schema: Schema<Value>, description: string): Schema<Value> => ({
  ...schema,
  description,
});

export const oneOf = <const Word extends string>(words: readonly Word[]): Schema<Word> => ({
  type: 'string',
  enum: words,
});

export const arrayOf = <Item>(items: Schema<Item>): Schema<Item[]> => ({ type: 'array', items });

export const orNull = <Value>(schema: Schema<Value>): Schema<Value | null> => ({
  anyOf: [schema, { type: 'null' }],
});

export const either = <One, Other>(
  one: Schema<One>,
  other: Schema<Other>,
): Schema<One | Other> => ({
  anyOf: [one, other],
});

export const mapOf = <Item>(items: Schema<Item>): Schema<Record<string, Item>> => ({
  type: 'object',
  additionalProperties: items,
});

/** An object whose properties its type spells out, and its schema does not. */
export const opaque = <Value>(description: string): Schema<Value> => ({
  type: 'object',
  description,
});

/** For properties that are known only at run time. */
export function looseObject(
  properties: Record<string, JsonSchema>,
  required = Object.keys(properties),
): JsonSchema {
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

export function object<Given extends Properties>(given: Given): Schema<ObjectOf<Given>> {
  const entries = Object.entries(given);
  return looseObject(
    Object.fromEntries(
      entries.map(([name, it]) => [name, it instanceof Optional ? it.schema : it]),
    ),
    entries.filter(([, it]) => !(it instanceof Optional)).map(([name]) => name),
  );
}

/** Refuses other properties, where a misspelt one must not be taken for none. */
export const closed = <Value>(schema: Schema<Value>): Schema<Value> => ({
  ...schema,
  additionalProperties: false,
});

/** Also takes properties of any other name. */
export const open = <Value>(schema: Schema<Value>): Schema<Value & Record<string, unknown>> =>
  ({
    ...schema,
    additionalProperties: true,
  }) as JsonSchema;

const leftToEngine = new WeakSet<JsonSchema>();

/** A value that the server passes on unchecked, since the engine has more exact errors for it. */
export function unchecked(schema: JsonSchema): Schema<unknown> {
  const copy = { ...schema };
  leftToEngine.add(copy);
  return copy;
}

export const isUnchecked = (schema: JsonSchema) => leftToEngine.has(schema);

export const referenceTo = (name: string): JsonSchema => ({ $ref: `#/components/schemas/${name}` });

/** What `component` has named. The names start with an underscore, which no entity's does. */
export const COMPONENTS: Record<string, JsonSchema> = {};

/** Names the schema of an interface in OpenAPI. The compiler holds the two to the same properties. */
export function component<Value>(
  name: `_${string}`,
  properties: NoInfer<PropertiesOf<Value>>,
): Schema<Value> {
  COMPONENTS[name] = object(properties as Properties);
  return referenceTo(name);
}
