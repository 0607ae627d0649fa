import type { Entity } from '../../core/model/entity.ts';
import {
  fillRoute,
  fitsInPath,
  ownParameterOf,
  parametersOf,
  screenAt,
  segmentLike,
} from '../../core/model/routes.ts';
import type { RouteParameter } from '../../core/model/screen.ts';
import type { Context } from '../context.ts';
import { getRecord } from '../read/get.ts';
import { screensSeenBy } from './describe.ts';
import { findScreen, ownerOf } from './parameters.ts';

/**
 * The path of the first record screen whose parameters the record can fill, or failing that the path
 * that the person comes `from`. Null if there is none.
 */
export async function addressOfRecord(
  context: Context,
  entity: Entity,
  id: string,
  from = '',
): Promise<string | null> {
  const record = await getRecord(context, entity, id);
  const screens = screensSeenBy(context.app.model, context.actor);
  const here = screenAt(screens, from);
  for (const screen of screens) {
    const own = ownParameterOf(screen);
    if (own?.entity !== entity.name) continue;
    const holderOf = (parameter: RouteParameter) =>
      parameter.name === own.name ? record : ownerOf(context, entity, record, parameter.entity);
    const segments: Record<string, string> = {};
    for (const parameter of parametersOf(screen)) {
      const held = (await holderOf(parameter))?.[parameter.field];
      segments[parameter.name] = String(held ?? segmentLike(here, parameter) ?? '');
    }
    if (!Object.values(segments).every(fitsInPath)) continue;
    const path = fillRoute(screen.route, segments);
    // A value such as `new` may lead to another screen, and a number to another organisation's record.
    const found = await findScreen(context, path);
    if (found?.screen === screen && found.record?.id === id) return path;
  }
  return null;
}
