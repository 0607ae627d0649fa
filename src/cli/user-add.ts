import { isFlag, isList, isReference } from '../core/fields/traits.ts';
import type { Field } from '../core/model/entity.ts';
import { findNamed } from '../core/model/model.ts';
import { suggestion } from '../core/suggest.ts';
import { type Context, entityNamed } from '../engine/context.ts';
import { personByEmail } from '../engine/people.ts';
import { inWrite, perform } from '../engine/write/write.ts';
import { passwordLink } from '../server/identity/accounts.ts';
import { createToken } from '../server/identity/tokens.ts';
import { CommandError, defineCommand, UsageError } from './command.ts';
import { loadOrFail } from './diagnostics.ts';
import { DATABASE_OPTION, withApp } from './running.ts';
import { describeLink } from './user-link.ts';

/** Lists go between commas, and a person is named by their email address or id. */
async function fromText(context: Context, field: Field, text: string): Promise<unknown> {
  if (text === '') return null;
  if (isFlag(field)) return text === 'true' || (text === 'false' ? false : text);
  const item = async (part: string) =>
    (field.to === 'User' && (await personByEmail(context, part))?.id) || part;
  if (!isList(field) || !(field.options || isReference(field))) return item(text);
  const items: string[] = [];
  for (const part of text.split(',')) items.push(await item(part.trim()));
  return items;
}

export const command = defineCommand({
  operands: ['SPEC'],
  options: {
    email: { value: 'E', required: true, help: 'Their email address, with which they sign in' },
    name: { value: 'N', required: true, help: 'Their name' },
    role: { value: 'R', multiple: true, help: 'A role to give them' },
    set: {
      value: 'FIELD=VALUE',
      multiple: true,
      help: 'A field that the specification adds to User',
    },
    token: { help: 'Also create an API token, which is shown only this once' },
    database: DATABASE_OPTION,
    json: { help: 'Print { id, token }' },
  },
  async run(
    [path],
    { email, name, role: roles = [], set = [], token: wantsToken, database, json },
  ) {
    const loaded = loadOrFail(path);
    const fields =
      findNamed(loaded.model.entities, 'User')?.fields.filter(
        (field) => field.builtIn !== 'record',
      ) ?? [];
    const settings = set.map((setting) => {
      const [, key, text = ''] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
      if (!key) throw new UsageError(`--set takes FIELD=VALUE, not \`${setting}\`.`);
      const field = findNamed(fields, key);
      if (!field)
        throw new CommandError(
          `User has no field \`${key}\`. ${suggestion(
            key,
            fields.map((known) => known.name),
          )}`,
        );
      return { field, text };
    });
    const assignable = findNamed(fields, 'roles')?.options?.map((option) => option.value) ?? [];
    const unknown = roles.find((role) => !assignable.includes(role));
    if (unknown)
      throw new CommandError(`There is no role \`${unknown}\`. ${suggestion(unknown, assignable)}`);

    return withApp(loaded, database, async (app) => {
      const added = await inWrite(app, 'system', async (writing) => {
        const values: Record<string, unknown> = { email, name, roles };
        for (const { field, text } of settings)
          values[field.name] = await fromText(writing, field, text);
        const id = await perform(writing, {
          action: 'create',
          entity: entityNamed(app, 'User'),
          values,
        });
        return {
          id,
          token: wantsToken ? (await createToken(writing, id)).token : null,
        };
      });
      if (json) console.log(JSON.stringify(added));
      else {
        console.log(`Added ${name} with the id ${added.id}.`);
        console.log(describeLink(await passwordLink(app, added.id)));
        if (added.token) console.log(`API token: ${added.token}`);
      }
      return 0 as const;
    });
  },
});
