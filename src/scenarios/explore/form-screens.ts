import type { Entity } from '../../core/model/entity.ts';
import { fillRoute } from '../../core/model/routes.ts';
import { contentOf, screensOf } from '../../core/model/screen-kinds.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { getRecord } from '../../engine/read/get.ts';
import type { Random } from './random.ts';
import type { SnapshotRow } from './snapshot.ts';

/**
 * Sometimes gives the address of a form with `then`, which may run a transition that no plain request can.
 * One with an id in its route is left out, since a replay has other ids.
 */
export async function formAddress(app: App, entity: Entity, rows: SnapshotRow[], random: Random) {
  const forms = screensOf(app.model.screens, entity.name).filter(
    (screen) => contentOf(screen).transition && !screen.params?.some(({ field }) => field === 'id'),
  );
  const form = forms.length > 0 && random.chance(0.5) ? random.pick(forms) : undefined;
  if (!form) return undefined;
  const segments: Record<string, string> = {};
  for (const { name, entity: owner, field } of form.params ?? []) {
    const row = random.pick(rows.filter((it) => it.entity.name === owner));
    const value = row && (await getRecord(contextOf(app, 'system'), row.entity, row.id))[field];
    if (!value) return undefined;
    segments[name] = String(value);
  }
  return fillRoute(form.route, segments);
}
