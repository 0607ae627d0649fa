import { personOf } from '../core/access/actor.ts';
import { type Permissions, permissionsOf } from '../core/access/permissions.ts';
import type { World } from '../core/expression/evaluate.ts';
import { DATE, DATETIME, listOf, recordType, TEXT } from '../core/expression/types.ts';
import { BoundedCache, memoize } from '../core/memo.ts';
import { Compiler } from '../store/sql/compiler.ts';
import { type Bindings, Statement } from '../store/sql/statement.ts';
import { known, scalar, type Term } from '../store/sql/term.ts';
import { SqlViewer } from './access/viewer.ts';
import type { App, Context } from './context.ts';

export const worldOf = (app: App): World => ({ calendar: app.model.purpose, origin: app.origin });

/**
 * A statement under one actor's access. It depends on their roles alone: who they are, and the
 * time, are bound when it runs.
 */
export class Query {
  readonly statement: Statement;
  readonly compiler: Compiler;
  readonly permissions: Permissions;
  readonly viewer: SqlViewer;

  constructor({ app, actor, reader }: Context) {
    const statement = new Statement(reader.dialect);
    const slot = (name: string, type = TEXT) => scalar(type, statement.slot(name, type));
    const person = personOf(actor);
    const user: Term = person
      ? {
          ...slot('user', recordType('User')),
          held: {
            name: slot('name'),
            email: slot('email'),
            roles: known(listOf(TEXT), person.roles),
          },
        }
      : known(recordType('User'), null);
    const globals = { user, now: slot('now', DATETIME), today: slot('today', DATE) };
    this.statement = statement;
    this.permissions = permissionsOf(app.model, actor);
    this.viewer = new SqlViewer(this.permissions);
    this.compiler = new Compiler({
      model: app.model,
      world: worldOf(app),
      statement,
      globals,
      viewer: this.viewer,
    });
  }

  run(
    { reader, actor, now, today }: Context,
    sql: string,
    bindings?: Bindings,
  ): Promise<unknown[][]> {
    const { id: user = null, name = null, email = null } = personOf(actor) ?? {};
    return reader.cells(sql, this.statement.bind({ user, name, email, now, today, ...bindings }));
  }
}

const plans = memoize((_: App) =>
  memoize((_: Permissions) => new BoundedCache<string, unknown>(300)),
);

/** Keeps what is compiled for one set of roles. */
export function planned<Plan>(context: Context, key: string, make: (query: Query) => Plan): Plan {
  const cache = plans(context.app)(permissionsOf(context.app.model, context.actor));
  return cache.get(key, () => make(new Query(context))) as Plan;
}
