import { type App, type Context, contextOf } from '../engine/context.ts';
import { personByEmail } from '../engine/people.ts';
import type { Opening } from '../server/application.ts';
import { CommandError, type ExitCode, UsageError } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { withApp } from './running.ts';

export const AS_OPTION = { value: 'EMAIL', help: 'The person whose access applies (required)' };

export function actingAs(
  path: string,
  { as: email, database, migrates }: { as?: string; database?: string } & Pick<Opening, 'migrates'>,
  work: (context: Context) => Promise<ExitCode>,
): Promise<ExitCode> {
  if (!email) throw new UsageError('--as is missing.');
  const act = async (app: App) => {
    const person = await personByEmail(contextOf(app, 'system'), email);
    if (person) return work(contextOf(app, person));
    throw new CommandError(
      `No active person has the address ${email}. Add one with: ninefold user add`,
    );
  };
  return withApp(loadOrFail(path), database, act, migrates);
}
