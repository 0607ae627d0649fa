import { hasOrganisations, isOrganisation } from '../../core/access/organisations.ts';
import type { OpenScreen } from '../../core/api/application.ts';
import { namedRecordSource } from '../../core/expression/named-record.ts';
import type { Expression, Template } from '../../core/expression/tree.ts';
import { fieldOf } from '../../core/expression/types.ts';
import { traitsOf } from '../../core/fields/traits.ts';
import { parseColor } from '../../core/model/brand.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { identity } from '../../core/values/value.ts';
import { type Context, entityNamed } from '../context.ts';
import { describeEntities } from '../guidance/describe.ts';
import { render } from '../read/render.ts';
import { resolve } from '../resolve.ts';
import { describeScreen } from './describe.ts';
import { type Found, findScreen, noSuchScreen, ownerOf, variablesOf } from './parameters.ts';

const TEXT_OR_PARAMETER = /\/\/.*|(["'])(?:\\.|(?!\1).)*\1|(?<![\w.])params\s*\.\s*(\w+)/g;

/** Makes a `where` fit for any request, by naming each parameter's record in it. */
function withRecords<Selection extends { where?: Expression }>(
  { screen, params }: Found,
  selection: Selection,
): Selection {
  if (!selection.where) return selection;
  const source = selection.where.source.replace(TEXT_OR_PARAMETER, (whole, _quote, name = '') => {
    const [parameter, record] = [findNamed(screen.params ?? [], name), params[name]];
    return parameter && record ? namedRecordSource(parameter.entity, record.id) : whole;
  });
  return { ...selection, where: { ...selection.where, source } };
}

/** Values stay text in it, apart from the fields that are Markdown wherever they are shown. */
async function renderMarkdown(found: Found, template: Template): Promise<string> {
  const { context } = found;
  const isMarkdown = ({ root }: Expression) => {
    if (root.kind !== 'member' || !('entity' in root.target.type)) return false;
    const field = fieldOf(context.app.model.entities, root.target.type, root.name);
    return field !== undefined && traitsOf(field).isProse;
  };
  let markdown = '';
  for (const part of template) {
    const text = await render(context, [part], variablesOf(found));
    const isKept = typeof part === 'string' || isMarkdown(part);
    markdown += isKept ? text : text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
  }
  return markdown;
}

async function textOf(found: Found, expression: Expression): Promise<string> {
  return String(identity(await resolve(found.context, expression, variablesOf(found), true)) ?? '');
}

export async function titleOf(found: Found): Promise<string> {
  const { heading, title } = found.screen;
  return heading ? render(found.context, heading, variablesOf(found)) : title;
}

async function filledIn(found: Found): Promise<Screen> {
  const { app, actor } = found.context;
  const screen = { ...describeScreen(app.model, actor, found.screen), title: await titleOf(found) };
  const { logo, color } = screen;
  if (typeof color === 'object') screen.color = parseColor(await textOf(found, color));
  if (typeof logo === 'object') {
    const file = await textOf(found, logo);
    screen.logo = file ? `/api/files/${file}?inline=true` : undefined;
  }
  if ('text' in screen && screen.text) screen.markdown = await renderMarkdown(found, screen.text);
  if ('tiles' in screen) screen.tiles = screen.tiles.map((tile) => withRecords(found, tile));
  return 'where' in screen ? withRecords(found, screen) : screen;
}

/** The organisation of the first parameter that has one, if the viewer reads the way there. */
async function organisationShown({ screen, params, context }: Found): Promise<string | undefined> {
  for (const { name, entity: owner } of screen.params ?? []) {
    const [entity, record] = [entityNamed(context.app, owner), params[name]];
    if (isOrganisation(context.app.model.entities, owner)) return record?.id;
    if (entity.within && record)
      return (await ownerOf(context, entity, record, entity.within.organisation))?.id;
  }
  return undefined;
}

export async function openScreen(outer: Context, path: string): Promise<OpenScreen> {
  const found = await findScreen(outer, path);
  if (!found) throw noSuchScreen();
  const { screen, params, record, context } = found;
  const { model } = context.app;
  return {
    screen: await filledIn(found),
    params,
    record,
    organisation: await organisationShown(found),
    entities:
      screen.params && hasOrganisations(model) ? describeEntities(model, context.actor) : undefined,
  };
}
