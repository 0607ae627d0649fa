import type { Expression } from '../../core/expression/tree.ts';
import { recordType } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { type Tally, tallyOf } from '../../store/migration/tally.ts';
import { TRUE } from '../../store/sql/logic.ts';
import { rowsOf } from '../../store/sql/members.ts';
import type { Context } from '../context.ts';
import { Query } from '../query.ts';

/** `where` makes SQL from the specification's conditions on `record`, and from its table's alias. */
export function tallyWhere(
  context: Context,
  entity: Entity,
  where: (holds: (condition?: Expression) => string, alias: string) => string,
): Promise<Tally> {
  const query = new Query(context);
  const compiler = query.compiler.unrestricted();
  const { from, item } = rowsOf(compiler, recordType(entity.name));
  const holds = (condition?: Expression) =>
    condition ? compiler.condition(condition.root, { record: item }) : TRUE;
  const source = `${from} WHERE ${where(holds, item.alias)}`;
  const parameters = query.statement.bind({ now: context.now, today: context.today });
  return tallyOf(context.reader, source, `${item.alias}.id`, parameters);
}
