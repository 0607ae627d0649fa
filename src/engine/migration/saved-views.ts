import type { Model } from '../../core/model/model.ts';
import { screenAt } from '../../core/model/routes.ts';
import {
  type EntityMatch,
  type FieldMatch,
  isKeptEntity,
  type KeptEntity,
} from '../../store/migration/match.ts';
import { savedViewsTable } from '../../store/tables/saved-views.ts';
import type { WriteContext } from '../write/write-context.ts';

// A saved view is a table's address, which names its entity, fields and options.

const TABLE_PATH = /^\/_\/records\/(\w+)$/;
const PATH_OR_TEXT = /\brecord((?:\.\w+)+)|(['"])((?:\\.|(?!\2).)*)\2/g;

const formerly = (fields: FieldMatch[], name: string) =>
  fields.find(({ from, to }) => to && from?.name === name);

/** Follows paths from `record`. A text is taken for an option of the field named last before it. */
function rewriteCondition(source: string, entity: KeptEntity, entities: KeptEntity[]): string {
  let last: FieldMatch | undefined;
  return source.replace(PATH_OR_TEXT, (whole, path?: string, _quote?: string, text = '') => {
    if (!path) return last?.mapped.has(text) ? JSON.stringify(last.mapped.get(text)) : whole;
    let { fields } = entity;
    return `record${path.replace(/\w+/g, (name) => {
      last = formerly(fields, name);
      fields = entities.find(({ to }) => to.name === last?.to?.to)?.fields ?? [];
      return last?.to?.name ?? name;
    })}`;
  });
}

/** `field:operator:value|value`, with `%` and `|` escaped in values. */
function rewriteFilter(filter: string, { fields }: KeptEntity): string {
  const [name = '', operator, ...rest] = filter.split(':');
  const match = formerly(fields, name);
  if (!match) return filter;
  const escaped = (text: string) => text.replaceAll('%', '%25').replaceAll('|', '%7C');
  const mapped = new Map([...match.mapped].map(([from, to]) => [escaped(from), escaped(to)]));
  const values = rest
    .join(':')
    .split('|')
    .map((value) => mapped.get(value) ?? value);
  return [match.to?.name, operator, values.join('|')].join(':');
}

function rewriteAddress(url: string, model: Model, entities: KeptEntity[]): string {
  const [, path = '', search = ''] = /^([^?]*)\??(.*)$/.exec(url) ?? [];
  const [, former] = TABLE_PATH.exec(path) ?? [];
  const screen = screenAt(model.screens, path)?.screen;
  const entity = entities.find(({ from, to }) =>
    screen && 'entity' in screen ? to.name === screen.entity : from.name === former,
  );
  if (!entity) return url;
  const given = new URLSearchParams(search);
  const query = new URLSearchParams(
    [...given].map(([name, value]): [string, string] => {
      if (name === 'where') return [name, rewriteCondition(value, entity, entities)];
      if (name === 'filter') return [name, rewriteFilter(value, entity)];
      if (!['columns', 'sort', 'totals'].includes(name)) return [name, value];
      const present = (word: string) => formerly(entity.fields, word)?.to?.name ?? word;
      return [name, value.replace(/\w+\b(?!\()/g, present)];
    }),
  );
  const presentPath = former ? `/_/records/${entity.to.name}` : path;
  return presentPath === path && `${query}` === `${given}` ? url : `${presentPath}?${query}`;
}

export async function followInViews({ transaction, app }: WriteContext, matches: EntityMatch[]) {
  const views = await savedViewsTable.all(transaction);
  for (const view of views) {
    const url = rewriteAddress(view.url, app.model, matches.filter(isKeptEntity));
    if (url !== view.url) await savedViewsTable.update(transaction, view.id, { url });
  }
}
