import { refusal } from '../../core/errors.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { screenAt } from '../../core/model/routes.ts';
import type { Form, Screen } from '../../core/model/screen.ts';
import { createsRecord, screensOf } from '../../core/model/screen-kinds.ts';
import type { Values } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { resolve } from '../resolve.ts';
import { screensSeenBy } from './describe.ts';
import { findParameters, noSuchScreen, variablesOf } from './parameters.ts';

/** A form screen at one address, through which a record is being created. */
export interface SentForm {
  screen: Screen & Form;
  segments: Record<string, string>;
}

/**
 * A screen never gives access, so the sender need not see this one. But where two fit the path, it is
 * the one that they see.
 */
export function formAt({ app, actor }: Context, entity: Entity, path: string | undefined) {
  if (path === undefined) return undefined;
  const among = (screens: Screen[]) =>
    screenAt(screensOf(screens, entity.name).filter(createsRecord), path);
  const found = among(screensSeenBy(app.model, actor)) ?? among(app.model.screens);
  if (found) return found as SentForm;
  throw refusal('BAD_REQUEST', (m) => m.requests.noSuchForm(entity.name), 'form');
}

/** `params`, as the sender reads them. */
export async function scopeOfForm(
  context: Context,
  { screen, segments }: SentForm,
): Promise<Values> {
  const found = await findParameters(context, screen, segments);
  if (!found) throw noSuchScreen();
  return variablesOf(found);
}

/** What the form sets by itself, in the form that a request would give it. */
export async function valuesOfForm(context: Context, entity: Entity, form: SentForm) {
  const variables = await scopeOfForm(context, form);
  const values: Record<string, unknown> = {};
  for (const { field: name, value } of form.screen.values ?? []) {
    const field = getNamed(entity.fields, name);
    values[name] = writeValue(await resolve(context, value, variables, true), field);
  }
  return values;
}
