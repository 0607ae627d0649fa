import { permissionsOf } from '../../core/access/permissions.ts';
import { type Document, payloadOfDocument } from '../../core/model/document.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Value } from '../../core/values/value.ts';
import type { DocumentUse } from '../../store/tables/documents.ts';
import type { Context } from '../context.ts';
import { grantedFields } from '../read/granted-fields.ts';
import { UseFinder } from '../read/uses.ts';

// A kept document is one file for all readers, so nothing can be left out of it for one of them.
// It keeps a list of the fields that went into it. That list says who may have it, and which
// erasures remove it, however the records and the specification change later.

/** The fields that go into a record's document, as the system reads them. */
export async function usesOf(
  context: Context,
  document: Document,
  record: Value,
): Promise<DocumentUse[]> {
  const finder = new UseFinder(context);
  await finder.payload(payloadOfDocument(document), { record });
  return [...finder.uses.values()].map(({ isNamed, ...use }) => ({
    ...use,
    is_named: Number(isNamed),
  }));
}

/**
 * Whether the actor reads all of these fields now. No condition can be tested on a record that has been
 * deleted, so that takes a grant without one.
 */
export async function readsAll(reader: Context, uses: DocumentUse[]): Promise<boolean> {
  const { model } = reader.app;
  const permissions = permissionsOf(model, reader.actor);
  const granted = new Map<string, Awaited<ReturnType<typeof grantedFields>>>();
  for (const { source, entity: name, field } of uses) {
    const entity = findNamed(model.entities, name);
    if (!entity) continue;
    const covering = permissions.covering(name, 'read', field);
    if (covering.length === 0) return false;
    if (covering.some(({ where }) => !where)) continue;
    if (!granted.has(source))
      granted.set(source, await grantedFields(reader, entity, source, 'read'));
    const fields = granted.get(source);
    if (!fields || (findNamed(entity.fields, field) && !findNamed(fields, field))) return false;
  }
  return true;
}
