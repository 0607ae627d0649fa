import { isLinkable } from '../../core/access/links.ts';
import type { Entity } from '../../core/model/entity.ts';
import { linksTable, unsentLinksTable } from '../../store/tables/links.ts';
import type { WriteContext } from '../write/write-context.ts';

/**
 * Ends a record's links, also those that are yet to be sent. `keepsNew` spares those of this very
 * write, so that one transition can end the old links and send a new one.
 */
export async function endLinks(
  writing: WriteContext,
  entity: Entity,
  id: string,
  { keepsNew = false } = {},
): Promise<void> {
  const { app, transaction, linkStamp } = writing;
  if (!isLinkable(app.model, entity.name)) return;
  await linksTable.removeRecord(transaction, id);
  await unsentLinksTable.removeRecord(transaction, id, keepsNew ? linkStamp : undefined);
}
