import type { Expression } from '../expression/tree.ts';
import { allEffects, type Effect } from './lifecycle.ts';
import type { Model, Position } from './model.ts';

/** A route for other systems. It is written under `screens`, but is no page. */
export type Endpoint = {
  route: string;
  verify?: Verification;
  position?: Position;
} /** Scope: `request`, `now`, `today`. */ & (
  | { when?: Expression; once?: Expression; effects: Effect[] }
  /** A path from the specification's folder. */
  | { module: string }
);

export type EffectsEndpoint = Extract<Endpoint, { effects: Effect[] }>;

export const SCHEMES = ['standard', 'stripe', 'github', 'bearer'] as const;

export interface Verification {
  scheme: (typeof SCHEMES)[number];
  /** The name of the variable that holds the secret. */
  secret: string;
}

export const effectsEndpoints = ({ endpoints = [] }: Pick<Model, 'endpoints'>) =>
  endpoints.filter((endpoint): endpoint is EffectsEndpoint => 'effects' in endpoint);

export const effectsEndpointAt = (model: Model, route: string) =>
  effectsEndpoints(model).find((endpoint) => endpoint.route === route);

/** Every effect of the specification: those of transitions, of plain writes and of endpoints. */
export const effectsIn = (model: Model): Effect[] => [
  ...model.entities.flatMap(({ lifecycle }) => allEffects(lifecycle)),
  ...effectsEndpoints(model).flatMap(({ effects }) => effects),
];
