import { type App, type Context, contextOf } from '../engine/context.ts';
import { personByEmail } from '../engine/people.ts';
import type { Opening } from '../server/application.ts';
import { CommandError, type ExitCode } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { existingLocation, withApp } from './running.ts';

export const AS_OPTION = {
  value: 'EMAIL',
  required: true,
  help: 'The person whose access applies',
} as const;

export function actingAs(
  path: string,
  { as: email, database, migrates }: { as: string; database?: string } & Pick<Opening, 'migrates'>,
  work: (context: Context) => Promise<ExitCode>,
): Promise<ExitCode> {
  const act = async (app: App) => {
    const person = await personByEmail(contextOf(app, 'system'), email);
    if (person) return work(contextOf(app, person));
    throw new CommandError(
      `No active person has the address ${email}. Add one with: ninefold user add`,
    );
  };
  const loaded = loadOrFail(path);
  return withApp(loaded, existingLocation(loaded.folder, database), act, migrates);
}
