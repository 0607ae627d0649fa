import { narrowedTo } from '../core/access/actor.ts';
import { organisationEntitiesOf } from '../core/access/organisations.ts';
import { type App, type Context, contextOf } from '../engine/context.ts';
import { personByEmail } from '../engine/people.ts';
import type { Opening } from '../server/application.ts';
import { loadRow } from '../store/rows.ts';
import { CommandError, type ExitCode } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { existingLocation, withApp } from './running.ts';

export const AS_OPTION = {
  value: 'EMAIL',
  required: true,
  help: 'The person whose access applies',
} as const;

export const WITHIN_OPTION = {
  value: 'ID',
  help: 'Work within this organisation alone',
} as const;

type Options = { as: string; within?: string; database?: string } & Pick<Opening, 'migrates'>;

/** A mistyped id would otherwise give an empty file, or refuse every row. */
async function requireOrganisation({ database, model }: App, id: string): Promise<void> {
  for (const entity of organisationEntitiesOf(model))
    if (await loadRow(database, model, entity, id)) return;
  throw new CommandError(`No organisation has the id ${id}.`);
}

export function actingAs(
  path: string,
  { as: email, within, database, migrates }: Options,
  work: (context: Context) => Promise<ExitCode>,
): Promise<ExitCode> {
  const act = async (app: App) => {
    const person = await personByEmail(contextOf(app, 'system'), email);
    if (within !== undefined) await requireOrganisation(app, within);
    if (person) return work(contextOf(app, within ? narrowedTo(person, within) : person));
    throw new CommandError(
      `No active person has the address ${email}. Add one with: ninefold user add`,
    );
  };
  const loaded = loadOrFail(path);
  return withApp(loaded, existingLocation(loaded.folder, database), act, migrates);
}
