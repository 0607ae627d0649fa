import { holdsFiles } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import { entitiesOf, type LaidOutEntity, type Layout, type StoredField } from '../schema/layout.ts';
import { isStored } from '../schema/names.ts';

// Pairs what a database stores with what a specification asks for. A match without `from` is
// added, and one without `to` is removed.

export interface EntityMatch {
  from?: LaidOutEntity;
  to?: Entity;
  /** How its fields match. Empty for an entity that is added or removed. */
  fields: FieldMatch[];
}

export interface FieldMatch {
  from?: StoredField;
  to?: Field;
  /** The path of the table that it belongs to, before and after. */
  formerOwner: string[];
  owner: string[];
  /** The field that takes a removed one's name, but cannot take its values. */
  successor?: Field;
  /** Former options, states or roles, each with the one that it becomes. */
  mapped: Map<string, string>;
  /** Empty unless these are lines that are kept. */
  cells: FieldMatch[];
}

export type KeptEntity = EntityMatch & { from: LaidOutEntity; to: Entity };
export type KeptField = FieldMatch & { from: StoredField; to: Field };

export const isKeptEntity = (match: EntityMatch): match is KeptEntity =>
  Boolean(match.from && match.to);
export const isKeptField = (match: FieldMatch): match is KeptField =>
  Boolean(match.from && match.to);

export const withCells = (fields: FieldMatch[]) =>
  fields.flatMap((field) => [field, ...field.cells]);

export const isRenamed = ({ from, to }: KeptEntity | KeptField) => from.name !== to.name;

/**
 * A `was` whose name the database no longer has is already applied, and is ignored. The loader
 * refuses one whose name is still in use, so applying a specification twice changes nothing.
 */
function pair<From extends { name: string }, To extends { name: string; was?: string }>(
  stored: From[],
  wanted: To[],
): { from?: From; to?: To }[] {
  const pairs = wanted.map((to) => ({
    from: findNamed(stored, to.was ?? '') ?? findNamed(stored, to.name),
    to,
  }));
  const removed = stored.filter((item) => !pairs.some(({ from }) => from === item));
  return [...removed.map((from) => ({ from })), ...pairs];
}

/** Values can only be carried over within one family. */
function familyOf(field: Field, target: string | undefined): string {
  if (field.to) return `reference to ${target}`;
  if (holdsFiles(field)) return 'file';
  return field.fields ? 'lines' : 'plain';
}

function mappedOptions(model: Model, entity: Entity, from: Field, to: Field): Map<string, string> {
  const named = to.name === 'state' ? (entity.lifecycle?.states ?? []) : model.roles;
  const pairs = (to.options ?? []).flatMap(({ value, was }) =>
    ((to.builtIn ? findNamed<{ name: string; was?: string[] }>(named, value)?.was : was) ?? []).map(
      (former) => [former, value] as const,
    ),
  );
  return new Map(
    pairs.filter(([former]) => from.options?.some(({ value }) => value === former) ?? true),
  );
}

export function matchLayout(layout: Layout, model: Model): EntityMatch[] {
  const entities = pair(entitiesOf(layout), model.entities);
  const presentName = (former?: string) =>
    entities.find(({ from }) => from?.name === former)?.to?.name;

  function matchFields(
    entity: Entity,
    stored: StoredField[],
    wanted: Field[],
    place: Pick<FieldMatch, 'formerOwner' | 'owner'>,
  ): FieldMatch[] {
    return pair(stored, wanted).flatMap(({ from, to }): FieldMatch[] => {
      const plain = { ...place, mapped: new Map(), cells: [] };
      const added = to && isStored(to) ? [{ ...plain, to }] : [];
      if (!from) return added;
      if (!to || !isStored(to) || familyOf(from, presentName(from.to)) !== familyOf(to, to.to))
        return [{ ...plain, from, successor: to }, ...added];
      const cells = matchFields(entity, from.fields ?? [], to.fields ?? [], {
        formerOwner: [...place.formerOwner, from.name],
        owner: [...place.owner, to.name],
      });
      return [{ ...place, from, to, cells, mapped: mappedOptions(model, entity, from, to) }];
    });
  }

  return entities.map(({ from, to }) => ({
    from,
    to,
    fields:
      from && to
        ? matchFields(to, from.fields, to.fields, { formerOwner: [from.name], owner: [to.name] })
        : [],
  }));
}

export function removedOptions({ from, to, mapped }: KeptField): string[] {
  const values = (field: Field) => field.options?.map(({ value }) => value) ?? [];
  if (!to.options) return [];
  return values(from).filter((value) => !values(to).includes(value) && !mapped.has(value));
}

/** Whether the same value is written another way from now on. */
export function isRespelled({ from, to, mapped }: KeptField): boolean {
  return from.type !== to.type || from.scale !== to.scale || mapped.size > 0;
}

/** Whether anything that spells out this field's name or values has to follow. */
export function isReshaped(match: FieldMatch): boolean {
  if (!isKeptField(match)) return match.from !== undefined;
  return isRenamed(match) || isRespelled(match) || match.cells.some(isReshaped);
}
