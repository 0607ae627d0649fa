import { type Permissions, permissionsOf } from '../../core/access/permissions.ts';
import { inputsOf } from '../../core/expression/reads.ts';
import type { Node, Template } from '../../core/expression/tree.ts';
import { itemType } from '../../core/expression/types.ts';
import { findNamed } from '../../core/model/model.ts';
import { asList, identity } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { readableIds } from '../read/get.ts';
import { grantedFields } from '../read/granted-fields.ts';
import type { ReaderView } from '../read/render.ts';
import type { Step } from '../write/write-context.ts';

// A notification's text is written at its event, but its mail may leave days later. So it keeps a
// list of what it shows, and is mailed only if its reader may still read all of that.

/** Some fields of one record. */
export interface Source {
  entity: string;
  /** Null for a record that the event deleted. Only its reader's roles can be checked. */
  id: string | null;
  fields: string[];
  /** Whether the text is one of the record's comments. */
  isComment?: boolean;
}

/** The variables of a call that hold a record, as opposed to those of a list operation. */
const ROOTS = ['record', 'before', 'input', 'user'];

const isPath = (node: Node): boolean =>
  node.kind === 'member'
    ? isPath(node.target)
    : node.kind === 'variable' && ROOTS.includes(node.name);

/** The step's record, and those that the templates reach from it, with the fields that `view` shows of them. */
export async function sourcesOf(
  reader: Context,
  view: ReaderView,
  { entity, action, after }: Step,
  templates: Template[],
): Promise<Source[]> {
  const sources = new Map<string, Source>();
  function sourceFor(name: string, id: string): Source {
    const isDeleted = action === 'delete' && id === after.id;
    const source = sources.get(id) ?? { entity: name, id: isDeleted ? null : id, fields: [] };
    sources.set(id, source);
    return source;
  }
  const valuesOf = async (root: Node) => asList(identity(await view.value({ source: '', root })));

  sourceFor(entity.name, after.id);
  const roots = templates.flat().flatMap((part) => (typeof part === 'string' ? [] : part.root));
  for (const node of roots.flatMap(inputsOf).filter(isPath)) {
    // What was hidden or empty at the event gave nothing away.
    const values = await valuesOf(node);
    if (values.length === 0) continue;
    if (node.kind === 'member' && node.target.type.kind === 'record') {
      const [owner] = await valuesOf(node.target);
      const { fields } = sourceFor(node.target.type.entity, owner as string);
      if (!fields.includes(node.name)) fields.push(node.name);
    }
    // A record in a text shows its title.
    const type = itemType(node.type);
    if (type.kind === 'record' && roots.includes(node))
      for (const id of await readableIds(reader, type.entity, values as string[]))
        sourceFor(type.entity, id);
  }
  return [...sources.values()];
}

const couldRead = (permissions: Permissions, { entity, fields }: Source) =>
  ['id', ...fields].every((name) => permissions.covering(entity, 'read', name).length > 0);

export async function canStillRead(reader: Context, sources: Source[]): Promise<boolean> {
  const { model } = reader.app;
  for (const source of sources) {
    const entity = findNamed(model.entities, source.entity);
    if (!entity || !couldRead(permissionsOf(model, reader.actor), source)) return false;
    if (source.id === null) continue;
    const readable = await grantedFields(reader, entity, source.id, 'read');
    if (!readable || source.fields.some((name) => !findNamed(readable, name))) return false;
    if (source.isComment && !(await grantedFields(reader, entity, source.id, 'comment'))?.length)
      return false;
  }
  return true;
}
