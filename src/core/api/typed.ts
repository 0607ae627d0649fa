import type { HoldUp, RecordView, UnreadableView } from './records.ts';

// `ninefold types` writes a file that fills in `Ninefold.Entities`. Without it, any entity and any field
// will do.

declare global {
  namespace Ninefold {
    interface Entities {}
  }
}

type Fields = Record<string, unknown>;

interface AnyEntity {
  record: RecordView;
  create: Fields;
  update: Fields;
  /** The input of each transition. */
  transitions: Record<string, Fields>;
}

type Entities = [keyof Ninefold.Entities] extends [never]
  ? Record<string, AnyEntity>
  : Ninefold.Entities;

export type EntityName = keyof Entities & string;
export type RecordOf<Name extends EntityName> = Entities[Name]['record'];
export type FieldOf<Name extends EntityName> = keyof RecordOf<Name> & string;
export type NewValues<Name extends EntityName> = Entities[Name]['create'];
export type Changes<Name extends EntityName> = Entities[Name]['update'];
export type TransitionOf<Name extends EntityName> = keyof Entities[Name]['transitions'] & string;
export type InputOf<
  Name extends EntityName,
  Step extends TransitionOf<Name>,
> = Entities[Name]['transitions'][Step];

/** What a write gives: the record, or only its id if the writer cannot read it. */
export type Written<Name extends EntityName> = (RecordOf<Name> | UnreadableView) & {
  /** The closing words of the form screen that a create names. */
  _done?: string;
  _heldUp?: HoldUp[];
};
