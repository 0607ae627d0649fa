import type { ConstantView, EntityView, TransitionView } from './application.ts';
import type { JsonSchema, Static } from './schema.ts';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

/** Routes by their method and path, in which `:name` is a parameter. */
export type RouteTable = Record<`${Method} /${string}`, RouteDefinition>;

/** All that is true of a route, apart from what its handler does. */
export interface RouteDefinition {
  /**
   * The operation id in OpenAPI, and the name of its MCP tool. A path with `:entity` is one
   * operation for each entity, and for each `:transition`. Here and in `summary`, `{Entity}`,
   * `{label}`, `{plural}`, `{transition}` and `{action}` (the transition's label) are filled in.
   */
  id: string;
  summary: string;
  description?: string;
  /** Who may call it at all. Without this, the handler and the grants decide. */
  access?: 'person' | 'administrator';
  /** Set if a secret in its path decides, so that signing in would not help a caller who is refused. */
  bySecret?: true;
  /** Whether it is of use to someone who has these entities; with `:entity`, each is tried alone. */
  offered?(entities: EntityView[]): boolean;
  /** Says more exactly what it takes and gives for one entity. */
  forEntity?(entity: EntityView, transition?: TransitionView): EntityDetails;
  /** Offers it only to those who edit constants, and says what it takes for theirs. */
  forConstants?(constants: ConstantView[]): EntityDetails;
  /** Makes it an MCP tool. `without` names query parameters that an agent has no use for. */
  tool?: { isDestructive?: boolean; without?: string[] };
  /** An object of texts, flags, whole numbers and choices. Any other parameter is refused. */
  query?: JsonSchema;
  /** Lets other parameters pass, for an address that another party fills in. */
  anyQuery?: boolean;
  headers?: readonly RequestHeader[];
  /** An object, or `BYTES`. */
  body?: JsonSchema;
  /** Whether a visitor's request counts towards `VISITOR_WRITES_PER_MINUTE`. Files are counted apart. */
  stores?: true | 'file';
  /** By default 200, or 204 without a result. */
  status?: number;
  result?: JsonSchema;
  /** The media type of a result that is not JSON. */
  resultType?: string;
  /** For a result that is a stream: the JSON of each line or event in it. */
  streams?: JsonSchema;
  /** What it gives with status 202, when there is another step to take. */
  accepted?: JsonSchema;
  /** Whether its result is a record, whose version is sent as `ETag`. */
  versioned?: boolean;
}

export type RequestHeader = 'Idempotency-Key' | 'If-Match';

export type EntityDetails = Pick<RouteDefinition, 'description' | 'body' | 'result'>;

/** For `offered`: all these actions are granted on one entity. */
export const granted =
  (...actions: string[]) =>
  (entities: EntityView[]) =>
    entities.some(({ can }) => actions.every((action) => can.includes(action)));

export function methodAndPath(key: string): [Method, string] {
  return key.split(' ') as [Method, string];
}

/** The names of the parameters in a path. */
export type ParamNames<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamNames<Tail>
    : Rest
  : never;

/** The type of a definition's query, body or result; `Otherwise` if it has none. */
export type PartOf<Definition, Part extends keyof RouteDefinition, Otherwise> =
  Definition extends Record<Part, infer Given> ? Static<Given> : Otherwise;
