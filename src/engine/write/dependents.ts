import { grantsAndDenials } from '../../core/access/permissions.ts';
import { type Hop, type Read, readsOf } from '../../core/expression/reads.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { isInverse } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field, Rule } from '../../core/model/entity.ts';
import { automaticOf, type Transition } from '../../core/model/lifecycle.ts';
import type { Model } from '../../core/model/model.ts';
import { asList, type Row, unchanged } from '../../core/values/value.ts';
import { holdersOf, idsOf } from '../../store/rows.ts';
import { storedAmong } from '../../store/schema/names.ts';
import { currentRow, type Step, type WriteContext } from './write-context.ts';

const startsInverse = ({ fields: [first] }: { fields: Field[] }) =>
  first !== undefined && isInverse(first);

// Which rules, timers and automatic transitions a write can affect, and on which records.

export interface Watcher<Subject> {
  entity: Entity;
  subject: Subject;
  reads: Read[];
}

const isThroughRelated = ({ path }: Read) => path?.every((hop) => startsInverse(hop)) === true;
const isElsewhere = ({ path }: Read) => path?.length !== 0;

export const watchersOf = memoize(({ entities }: Model) => {
  const watch = <Subject>(
    subjects: (entity: Entity) => Subject[],
    expressions: (subject: Subject) => (Expression | undefined)[],
    keep: (read: Read) => boolean,
  ): Watcher<Subject>[] =>
    entities.flatMap((entity) =>
      subjects(entity).map((subject) => ({
        entity,
        subject,
        reads: readsOf(expressions(subject), entities).filter(keep),
      })),
    );
  const invariants = (entity: Entity) => entity.rules.filter((rule) => rule.check && !rule.on);
  const conditions = (rule: Rule) => [rule.check, rule.when];
  const transitions = (entity: Entity) => entity.lifecycle?.transitions ?? [];
  const fromRelated = (read: Read) => isElsewhere(read) && isThroughRelated(read);
  // A record may be one of those in an entity list, or among its own parent's related records.
  const mayBeOwn = ({ path }: Read) => !path?.length || path.slice(-1).some(startsInverse);
  const anyRelated = (entity: Entity): Read[] =>
    entity.fields.flatMap((field) =>
      field.from ? { key: `${field.to}.version`, path: [{ entity, fields: [field] }] } : [],
    );
  return {
    ownRules: watch(invariants, conditions, mayBeOwn),
    parentRules: watch(invariants, conditions, fromRelated),
    timers: watch(transitions, ({ at, after }: Transition) => [at, after], isElsewhere),
    autos: watch(automaticOf, ({ when }) => [when], fromRelated).map((watcher) => ({
      ...watcher,
      reads: [...watcher.reads, ...anyRelated(watcher.entity)],
    })),
  };
});

/**
 * What decides who reads a record, whose it is, and which parents list it. When one of these changes,
 * live updates also look at the record as it was.
 */
export const keysOfReadGrants = memoize((model: Model) => {
  const grants = grantsAndDenials(model).filter((grant) => grant.can.includes('read'));
  const reads = readsOf(
    grants.map((grant) => grant.where),
    model.entities,
  );
  const references = model.entities.flatMap((entity) =>
    entity.fields.flatMap(({ name, to, from }) => {
      if (from) return `${to}.${from}`;
      return to === 'User' && name !== 'updatedBy' ? `${entity.name}.${name}` : [];
    }),
  );
  return [...new Set([...reads.map((read) => read.key), ...references])];
});

function changedCells(field: Field, before: Row[], after: Row[]): string[] {
  const old = new Map(before.map((row) => [row.id, row]));
  const cells = (field.fields ?? []).filter((cell) =>
    after.some((row) => !unchanged(old.get(row.id)?.[cell.name], row[cell.name])),
  );
  const hasSameRows = unchanged(
    before.map((row) => row.id),
    after.map((row) => row.id),
  );
  return [
    ...(hasSameRows ? [] : [field.name]),
    ...cells.map((cell) => `${field.name}.${cell.name}`),
  ];
}

const keyedFields = memoize((entity: Entity) =>
  storedAmong(entity.fields).map((field) => ({ field, key: `${entity.name}.${field.name}` })),
);

/** What a step changed, in the keys of `Read`. */
export function changedKeys({ entity, action, before, after }: Step): Set<string> {
  const old = action === 'delete' ? null : before;
  const changed = new Set<string>();
  for (const { field, key } of keyedFields(entity)) {
    if (old && unchanged(old[field.name], after[field.name])) continue;
    if (!field.fields) changed.add(key);
    else
      for (const name of changedCells(
        field,
        asList(old?.[field.name]) as Row[],
        asList(after[field.name]) as Row[],
      ))
        changed.add(`${entity.name}.${name}`);
  }
  return changed;
}

/** The records from which `hop` leads to one of `rows`. */
async function stepBack(
  writing: WriteContext,
  { entity, fields }: Hop,
  rows: Row[],
): Promise<string[]> {
  const from = fields[0]?.from;
  if (from) return rows.flatMap((row) => asList(row[from]) as string[]);
  const holders: string[] = [];
  for (const id of new Set(rows.map((row) => row.id)))
    holders.push(...(await holdersOf(writing.transaction, entity, fields, id)));
  return holders;
}

async function rowsWithIds(
  writing: WriteContext,
  entity: Entity,
  ids: Iterable<string>,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const id of new Set(ids)) {
    const row = writing.dying.has(id) ? undefined : await currentRow(writing, entity, id);
    if (row) rows.push(row);
  }
  return rows;
}

async function leadingTo(writing: WriteContext, hop: Hop, targets: Row[]): Promise<Row[]> {
  const found = new Map<string, Row>();
  let latest = targets;
  do {
    const ids = (await stepBack(writing, hop, latest)).filter((id) => !found.has(id));
    latest = await rowsWithIds(writing, hop.entity, ids);
    for (const row of latest) found.set(row.id, row);
  } while (hop.repeats && latest.length > 0);
  return [...found.values()];
}

const keyOfPath = memoize((path: Hop[]) =>
  path
    .map(
      ({ entity, fields, repeats }) =>
        `${entity.name} ${fields.map(({ name }) => name)} ${repeats}`,
    )
    .join(),
);

/** The records whose rule, timer or automatic transition (the watcher) reads something that `step` changed. */
export async function affectedBy<Subject>(
  writing: WriteContext,
  watcher: Watcher<Subject>,
  step: Step,
  changed: Set<string>,
): Promise<Row[]> {
  const reads = watcher.reads.filter((read) => changed.has(read.key));
  if (reads.length === 0) return [];
  const ids: string[] = [];
  if (reads.some((read) => read.path === null)) {
    for await (const id of idsOf(
      writing.transaction,
      watcher.entity,
      (watcher.subject as Transition).from,
    ))
      ids.push(id);
    return rowsWithIds(writing, watcher.entity, ids);
  }
  // Several fields of one record lead back the same way.
  for (const path of new Map(reads.map(({ path }) => [keyOfPath(path ?? []), path])).values()) {
    let rows = step.before ? [step.before, step.after] : [step.after];
    for (const hop of (path ?? []).toReversed()) rows = await leadingTo(writing, hop, rows);
    ids.push(...rows.map((row) => row.id));
  }
  return rowsWithIds(writing, watcher.entity, ids);
}
