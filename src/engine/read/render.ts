import { type Actor, personOf } from '../../core/access/actor.ts';
import { readsAllOf } from '../../core/access/permissions.ts';
import type { Expression, Template } from '../../core/expression/tree.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { isFlag, isList } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Row, Value, Values } from '../../core/values/value.ts';
import { readableFields } from '../access/row-access.ts';
import { type Context, inScope } from '../context.ts';
import { resolve } from '../resolve.ts';
import { readableIds } from './get.ts';
import { Presenter } from './presenter.ts';

export interface Subject {
  entity: Entity;
  record: Row;
  before?: Row | null;
  /** `input`, `line` and the like. */
  others?: Values;
}

/** Whether every record that a row refers to can be read. During a deletion, one may be gone. */
function readsAll(
  { app, actor, dying }: Context & { dying?: Set<string> },
  entity: string,
): boolean {
  return dying?.size === 0 && readsAllOf(app.model, actor, entity);
}

/** The fields that hold a list of records, themselves or in their rows. */
const listingRecords: (fields: Field[]) => Field[] = memoize((fields: Field[]) =>
  fields.filter((field) =>
    field.fields ? listingRecords(field.fields).length > 0 : field.to && isList(field),
  ),
);

/** A row in memory as a query would show it: hidden fields empty, and hidden records out of its lists. */
async function masked(
  context: Context,
  fields: Field[],
  row: Row,
  hidden: Field[] = [],
): Promise<Row> {
  const seen = { ...row };
  for (const field of hidden) seen[field.name] = isFlag(field) ? null : emptyValue(field);
  for (const field of listingRecords(fields)) {
    const held = seen[field.name];
    if (!Array.isArray(held) || held.length === 0) continue;
    if (field.fields) {
      const lines: Row[] = [];
      for (const line of held) lines.push(await masked(context, field.fields, line as Row));
      seen[field.name] = lines;
    } else if (field.to && !readsAll(context, field.to)) {
      const existing = await readableIds(context, field.to, held as string[]);
      seen[field.name] = held.filter((id) => existing.has(id as string));
    }
  }
  return seen;
}

/** What one reader sees of a write that `writer.actor` makes. */
export class ReaderView {
  private constructor(
    private readonly context: Context,
    private readonly variables: Values,
    readonly canRead: boolean,
  ) {}

  static async of(
    writer: Context,
    reader: Actor,
    subject: Subject | undefined,
  ): Promise<ReaderView> {
    const context = { ...writer, actor: reader };
    if (!subject) return new ReaderView(context, {}, true);
    const { entity, record, before, others } = subject;
    const readable = await readableFields(context, entity, record);
    const hidden =
      readable.size === entity.fields.length
        ? []
        : entity.fields.filter(({ name }) => name !== 'id' && !readable.has(name));
    const seen = (row: Row) =>
      masked(context, entity.fields, inScope(context, entity, row), hidden);
    const variables: Values = Object.assign({}, others);
    variables.record = await seen(record);
    variables.before = before ? await seen(before) : null;
    if (reader !== writer.actor) variables.user = personOf(writer.actor)?.id ?? null;
    return new ReaderView(context, variables, readable.size > 0);
  }

  value(expression: Expression, more?: Values): Promise<Value> {
    return resolve(this.context, expression, { ...this.variables, ...more }, true);
  }

  text(template: Template): Promise<string> {
    return render(this.context, template, this.variables);
  }
}

export async function render(
  context: Context,
  template: Template,
  variables: Values,
): Promise<string> {
  const [values, currencies] = [[] as Value[], [] as Value[]];
  for (const part of template) {
    const shown = typeof part === 'string' ? undefined : part;
    values.push(shown ? await resolve(context, shown, variables, true) : null);
    currencies.push(
      shown?.currency ? await resolve(context, shown.currency, variables, true) : null,
    );
  }
  const presenter = new Presenter(context);
  let rendered = '';
  presenter.text(
    template,
    values,
    (text) => {
      rendered = text;
    },
    currencies,
  );
  await presenter.finish();
  return rendered;
}
