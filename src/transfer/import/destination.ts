import { isAdoptable, isWritable } from '../../core/access/editable.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import { refusal } from '../../core/errors.ts';
import { holdsFiles, isSingleReference } from '../../core/fields/traits.ts';
import { ENGLISH, sentences } from '../../core/messages/catalogue.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import type { Action } from '../../core/model/names.ts';
import { suggestionMessage } from '../../core/suggest.ts';
import { own } from '../../core/values/value.ts';
import type { Context } from '../../engine/context.ts';
import { keyFields, namingFields } from '../keys.ts';
import { nameKey } from '../sheet/header.ts';

/** What a file's rows become. */
export interface Destination {
  entity: Entity;
  /** Set if the rows are only these lines, of records that are given elsewhere. */
  lines?: Field;
  adopt: boolean;
}

/** A field that a column can be matched with. */
export interface Target {
  /** `total`, `lines.amount`, or `customer.code` for a reference by that field. */
  name: string;
  label: string;
  field: Field;
  within?: Field;
  by?: Field;
  /** In a file of lines, it names the record that a row belongs to. */
  isOwner?: boolean;
  isSettable: boolean;
  /** Headers that stand for it besides its name, the best first. */
  aliases: string[];
}

/** Reads `Order` or `Order.lines`, and refuses someone who may not import there. */
export function destinationOf({ app, actor }: Context, path: string, adopt: boolean): Destination {
  const [name = '', ...rest] = path.slice(0, 200).split('.');
  const { entities } = app.model;
  const entity = findNamed(entities, name);
  if (!entity) {
    const help = suggestionMessage(
      name,
      entities.map((it) => it.name),
    );
    throw refusal(
      'NOT_FOUND',
      sentences((m) => m.records.noEntity(name), help),
    );
  }
  const lines = rest.length > 0 ? findNamed(entity.fields, rest.join('.')) : undefined;
  if (rest.length > 0 && !lines?.fields)
    throw refusal('NOT_FOUND', (m) => m.imports.noLines(name, rest.join('.')));
  if (adopt && name === 'User') throw refusal('FORBIDDEN', (m) => m.imports.peopleNotAdoptable);
  const plain: Action[] = ['import', lines ? 'update' : 'create'];
  const adopting: Action[] = lines ? ['adopt', 'update'] : ['adopt'];
  const needed = adopt ? adopting : plain;
  const lacking = needed.find((action) => !permissionsOf(app.model, actor).has(name, action));
  if (lacking) {
    throw refusal('FORBIDDEN', (m) =>
      m.imports.mayNotImport(m.labels.actions[lacking], entity.plural, needed),
    );
  }
  return { entity, lines, adopt };
}

export function targetsOf({ app }: Context, { entity, lines, adopt }: Destination): Target[] {
  const maySet = (field: Field) => !holdsFiles(field) && (adopt ? isAdoptable : isWritable)(field);
  const targetsFor = (field: Field, within?: Field): Target[] => {
    const target = {
      name: within ? `${within.name}.${field.name}` : field.name,
      label: within && !lines ? `${within.label}: ${field.label}` : field.label,
      field,
      within,
      isSettable: maySet(field) && (!within || maySet(within)),
    };
    // A built-in field is known by its English label in every language. Its local one, such as
    // "Status", counts only where it can be set, so that it takes no column from the author's fields.
    const english = field.builtIn && own(ENGLISH.labels.fields, field.name);
    const local = !english || target.isSettable ? field.label : english;
    const aliases = [...new Set([field.name, local, english || local])];
    const other =
      isSingleReference(field) && field.to ? getNamed(app.model.entities, field.to) : undefined;
    const pinned = (other ? namingFields(other) : []).map((by) => ({
      ...target,
      by,
      name: `${target.name}.${by.name}`,
      label: `${target.label} (${by.label})`,
      aliases: aliases.flatMap((alias) => [`${alias} ${by.name}`, `${alias} ${by.label}`]),
    }));
    const full = within ? [`${within.label} ${field.label}`] : [];
    return [
      { ...target, aliases: [...full, ...aliases, ...(other ? [`${field.name} id`] : [])] },
      ...pinned,
    ];
  };
  const cellsOf = (within: Field) =>
    (within.fields ?? []).flatMap((cell) => targetsFor(cell, within));
  if (!lines) {
    const own = entity.fields.filter((field) => !field.fields);
    const [authored, builtIn] = [false, true].map((wanted) =>
      own
        .filter((field) => (field.builtIn === 'record') === wanted)
        .flatMap((field) => targetsFor(field)),
    ) as [Target[], Target[]];
    return [...authored, ...entity.fields.flatMap(cellsOf), ...builtIn];
  }
  const owners = [...keyFields(entity), getNamed(entity.fields, 'id')].map((field, index) => ({
    name: field.name,
    label: `${entity.label}: ${field.label}`,
    field,
    isOwner: true,
    isSettable: true,
    aliases: [
      field.name,
      field.label,
      `${entity.name} ${field.name}`,
      `${entity.label} ${field.label}`,
      ...(index === 0 ? [entity.name, entity.label] : []),
    ],
  }));
  return [...cellsOf(lines), ...owners];
}

/** A header may end in a unit or a remark, as in `Price (EUR)`. */
export const headerKeys = (header: string) =>
  [nameKey(header), nameKey(header.replace(/[([][^([]*[)\]]$/, ''))] as const;
