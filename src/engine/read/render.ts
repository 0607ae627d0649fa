import type { Expression, Template } from '../../core/expression/tree.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Row, Value, Values } from '../../core/values/value.ts';
import { type Actor, personOf } from '../access/actor.ts';
import { masked, readableFields } from '../access/row-access.ts';
import { type Context, inScope } from '../context.ts';
import { resolve } from '../resolve.ts';
import { Presenter } from './presenter.ts';

export interface Subject {
  entity: Entity;
  record: Row;
  before?: Row | null;
  /** `input`, `line` and the like. */
  others?: Values;
}

/** What one reader sees of a write that `context.actor` makes. */
export class ReaderView {
  private constructor(
    private readonly context: Context,
    private readonly variables: Values,
    readonly canRead: boolean,
  ) {}

  static async of(
    writer: Context,
    reader: Actor,
    { entity, record, before, others }: Subject,
  ): Promise<ReaderView> {
    const context = { ...writer, actor: reader };
    const readable = await readableFields(context, entity, record);
    const seen = (row: Row) => masked(entity, inScope(context, entity, row), readable);
    const visible = seen(record);
    // Read again by query, which leaves out the records that this reader cannot see.
    for (const field of entity.fields)
      if (field.type === 'refs' && readable.has(field.name)) delete visible[field.name];
    const variables: Values = { ...others, record: visible, before: before ? seen(before) : null };
    if (reader !== writer.actor) variables.user = personOf(writer.actor)?.id ?? null;
    return new ReaderView(context, variables, readable.size > 0);
  }

  value(expression: Expression): Promise<Value> {
    return resolve(this.context, expression, this.variables, true);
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
  const values: Value[] = [];
  for (const part of template)
    values.push(typeof part === 'string' ? null : await resolve(context, part, variables, true));
  const presenter = new Presenter(context);
  let rendered = '';
  presenter.text(template, values, (text) => {
    rendered = text;
  });
  await presenter.finish();
  return rendered;
}
