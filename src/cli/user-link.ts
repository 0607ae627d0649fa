import { contextOf } from '../engine/context.ts';
import { personByEmail } from '../engine/people.ts';
import { passwordLink } from '../server/identity/accounts.ts';
import { CommandError, defineCommand } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { DATABASE_OPTION, existingLocation, withApp } from './running.ts';

/** Without PUBLIC_URL, a command cannot know where the server is. */
export function describeLink(link: string): string {
  const { pathname, hash } = new URL(link);
  const place = process.env.PUBLIC_URL
    ? link
    : `the application's address followed by ${pathname}${hash}`;
  return `They can set their password, once and within three days, at ${place}`;
}

export const command = defineCommand({
  operands: ['SPEC'],
  options: {
    email: { value: 'E', required: true, help: 'Their email address' },
    database: DATABASE_OPTION,
  },
  run([path], { email, database }) {
    const loaded = loadOrFail(path);
    return withApp(loaded, existingLocation(loaded.folder, database), async (app) => {
      const person = await personByEmail(contextOf(app, 'system'), email);
      if (!person) throw new CommandError(`No active person has the address ${email}.`);
      console.log(describeLink(await passwordLink(app, person.id)));
      return 0 as const;
    });
  },
});
