import { someoneWith } from '../../core/access/actor.ts';
import { isWritable } from '../../core/access/editable.ts';
import { asStated, permissionsOf } from '../../core/access/permissions.ts';
import type { AvailableActions, RecordView, Reference } from '../../core/api/records.ts';
import { messageOf, Refusal } from '../../core/errors.ts';
import type { Expression, Node } from '../../core/expression/tree.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import { effectsEndpoints } from '../../core/model/endpoint.ts';
import type { Entity } from '../../core/model/entity.ts';
import { startsFrom, type Transition } from '../../core/model/lifecycle.ts';
import type { Model } from '../../core/model/model.ts';
import { asList, identity, unchanged } from '../../core/values/value.ts';
import { Selection } from '../../store/sql/selection.ts';
import { timersTable } from '../../store/tables/timers.ts';
import { type Context, messagesOf, notFound } from '../context.ts';
import { planned } from '../query.ts';
import { withId } from '../read/by-id.ts';
import { getRecord } from '../read/get.ts';
import { Presenter } from '../read/presenter.ts';
import { render } from '../read/render.ts';
import { resolve } from '../resolve.ts';
import { isTimed } from '../timers/due.ts';
import { write } from '../write/write.ts';

type Entry = AvailableActions['transitions'][number];

const MOST_PEOPLE = 5;

/** Each role's own grants of a transition, less what is denied to all of its holders. */
function grantsOf(model: Model, entity: Entity, { name }: Transition) {
  return model.roles.flatMap((role) =>
    permissionsOf(model, someoneWith(model, [role.name]))
      .grantsFor(entity.name, name)
      .filter((grant) => role.grants.includes(asStated(grant)))
      .map((grant) => ({ role, grant })),
  );
}

/** The parts of a condition that say who `user` must be, as `record.owner` in `record.owner == user`. */
function namedPeople(node: Node): Node[] {
  const isUser = (side: Node) => side.kind === 'variable' && side.name === 'user';
  if (node.kind === 'and' || node.kind === 'or')
    return [node.left, node.right].flatMap(namedPeople);
  if (node.kind === 'in') return isUser(node.item) ? [node.list] : [];
  if (node.kind !== 'compare' || node.operator !== '==') return [];
  return isUser(node.left) ? [node.right] : isUser(node.right) ? [node.left] : [];
}

/** Those whom a grant names through data that the actor reads. Who holds which role is not disclosed. */
async function peopleFor(
  context: Context,
  conditions: Expression[],
  record: string,
): Promise<Reference[]> {
  const ids = new Set<string>();
  for (const condition of conditions) {
    for (const root of namedPeople(condition.root)) {
      for (const user of asList(
        identity(await resolve(context, { ...condition, root }, { record }, true)),
      )) {
        if (user !== null && (await resolve(context, condition, { record, user }, true)) === true)
          ids.add(user as string);
      }
    }
  }
  const presenter = new Presenter(context);
  const people = [...ids].map((id) => presenter.reference('User', id));
  await presenter.finish();
  return people.filter(({ title }) => title !== null).slice(0, MOST_PEOPLE);
}

/** When a timer will fire. Null if that time depends on data that the actor cannot read. */
async function dueAt(
  context: Context,
  view: RecordView,
  transition: Transition,
): Promise<string | null> {
  if (!isTimed(transition) || !('state' in view ? view.stateSince : view.createdAt)) return null;
  const [timing, scope] = [transition.at ?? transition.after, { record: view.id }];
  if (
    timing &&
    !unchanged(await resolve(context, timing, scope), await resolve(context, timing, scope, true))
  )
    return null;
  const timers = await timersTable.ofRecord(context.reader, view.id);
  const timer = timers.find((row) => row.kind === 'timer' && row.transition === transition.name);
  return timer?.scheduled_at ?? null;
}

/** Tries the transition without storing it, if a rule names it and it asks for nothing. */
async function ruleAgainst(
  { app, actor }: Context,
  entity: Entity,
  id: string,
  { name, input }: Transition,
): Promise<Entry['blocked']> {
  if (input.length > 0 || !entity.rules.some((rule) => rule.on?.includes(name))) return null;
  try {
    await write(
      app,
      actor,
      { action: 'transition', entity, id, transition: name },
      { dryRun: true },
    );
    return null;
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === 'UNAVAILABLE') throw error;
    return { reason: 'rule', message: messageOf(error)(messagesOf(app)) };
  }
}

function systemFor(model: Model, entity: Entity, transition: Transition): Entry['system'] {
  if (isTimed(transition)) return 'timer';
  if (transition.auto) return 'auto';
  const isReported = effectsEndpoints(model)
    .flatMap(({ effects }) => effects)
    .some((it) => it.entity === entity.name && traitsOfEffect(it).transition === transition.name);
  if (isReported) return 'call';
  const triggers = model.calls
    .flatMap((call) => call.triggers)
    .filter((trigger) => trigger.entity === entity.name);
  return triggers.some(({ success, failure }) =>
    [success?.transition, failure?.transition].includes(transition.name),
  )
    ? 'call'
    : null;
}

/**
 * The fields that the actor may edit, and for each next transition whether they can run it and who
 * else can.
 */
export async function readAvailableActions(
  context: Context,
  entity: Entity,
  id: string,
): Promise<AvailableActions> {
  const { model } = context.app;
  const view = await getRecord(context, entity, id);
  const { query, sql, fields, transitions } = planned(
    context,
    `standing ${entity.name}`,
    (query) => {
      const { compiler, viewer } = query;
      const [{ row, source }, selection] = [withId(query, entity), new Selection(compiler)];
      const fields = entity.fields.filter(isWritable).map(({ name }) => ({
        name,
        isEditable: selection.flag(viewer.canEdit(compiler, row, name)),
      }));
      const transitions = (entity.lifecycle?.transitions ?? []).map((transition) => ({
        transition,
        isGranted: selection.flag(viewer.granted(compiler, row, transition.name)),
      }));
      return { query, fields, transitions, sql: `SELECT ${selection.sql} ${source}` };
    },
  );
  const [cells] = await query.run(context, sql, { id });
  if (!cells) throw notFound(entity);
  const entries: Entry[] = [];
  for (const { transition, isGranted } of transitions) {
    if (!startsFrom(transition, view.state)) continue;
    const grants = grantsOf(model, entity, transition);
    const withheld = { reason: isGranted(cells) ? 'condition' : 'notGranted' } as const;
    entries.push({
      name: transition.name,
      blocked: view._can.includes(transition.name)
        ? await ruleAgainst(context, entity, id, transition)
        : withheld,
      roles: [...new Set(grants.map(({ role }) => role.label))],
      people: await peopleFor(
        context,
        grants.flatMap(({ grant }) => grant.where ?? []),
        id,
      ),
      system: systemFor(model, entity, transition),
      dueAt: await dueAt(context, view, transition),
      ...(transition.question &&
        view._can.includes(transition.name) && {
          confirm: await render(context, transition.question, { record: id }),
        }),
    });
  }
  return {
    editable: fields.filter(({ isEditable }) => isEditable(cells)).map(({ name }) => name),
    transitions: entries,
  };
}
