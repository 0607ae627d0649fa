import { type LinkRole, linkRolesOf } from '../../core/access/links.ts';
import { timeText } from '../../core/values/time.ts';
import { tableName } from '../../store/schema/names.ts';
import { linksTable, unsentLinksTable } from '../../store/tables/links.ts';
import type { WriteContext } from '../write/write-context.ts';
import { counted, type Plan, verb } from './plan.ts';

async function shorten(transaction: WriteContext['transaction'], { name, byLink }: LinkRole) {
  if (byLink.expiresMilliseconds === undefined) return;
  for (const [hash, createdAt, expiresAt] of await linksTable.spans(transaction, name)) {
    const latest = timeText(Date.parse(createdAt) + byLink.expiresMilliseconds);
    if (expiresAt === null || expiresAt > latest)
      await linksTable.expireAt(transaction, hash, latest);
  }
}

/**
 * Links follow their role to a new name. They end if it is no longer held by a link to their entity,
 * so that no later role of the same name brings them back. The tables must have their new names.
 */
export async function migrateLinks({ app, transaction, now }: WriteContext, plan: Plan) {
  for (const [name, valid] of await linksTable.roles(transaction, now)) {
    const role = linkRolesOf(app.model).find((it) => it.name === name || it.was?.includes(name));
    const isKept =
      role && (await linksTable.leadInto(transaction, name, tableName(role.byLink.entity)));
    for (const table of [linksTable, unsentLinksTable]) {
      if (!isKept) await table.removeRole(transaction, name);
      else if (role.name !== name) await table.renameRole(transaction, name, role.name);
    }
    if (isKept) await shorten(transaction, role);
    const tally = { count: Number(valid), records: [] };
    if (isKept || tally.count === 0) continue;
    const message = `${counted(tally.count, 'link')} for this role ${verb(tally, 'ends', 'end')}.`;
    plan.add('loss', [name], message, tally, 'If the role was renamed, give the new one `was`.');
  }
}
