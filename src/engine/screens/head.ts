import type { Context } from '../context.ts';
import { render } from '../read/render.ts';
import { titleOf } from './open.ts';
import { findScreen, variablesOf } from './parameters.ts';

/** What the served HTML says of the screen at a path. Nothing unless the context's actor sees it. */
export async function headOf(context: Context, path: string) {
  const found = await findScreen(context, path);
  if (!found) return undefined;
  const { description } = found.screen;
  return {
    title: found.record?._title ?? (await titleOf(found)),
    description: description && (await render(context, description, variablesOf(found))),
  };
}
