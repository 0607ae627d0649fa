import { fieldsNamedIn } from '../../core/expression/reads.ts';
import { contentOf } from '../../core/model/screen-kinds.ts';
import { audiencesOf, permissionsFor, roleNames } from '../audience.ts';
import { codes, theNamed } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

/** A form's `done` shows values as its sender may read them, so one they cannot read is left blank. */
export function* unreadableText({ model, hasRoles }: CheckContext): Iterable<Finding> {
  if (!hasRoles) return;
  for (const screen of model.screens) {
    const { done = [], sources } = contentOf(screen);
    const shown = done
      .flatMap((part) => (typeof part === 'string' ? [] : fieldsNamedIn(model.entities, part.root)))
      .filter(({ owner }) => owner.kind === 'record');
    const hiddenFrom = (role: string) =>
      audiencesOf(role)
        .map((audience) => permissionsFor(model, audience))
        .filter((held) => sources.every(({ entity, action }) => held.has(entity, action)))
        .flatMap((held) =>
          shown.filter(({ owner, field }) => !held.covering(owner.entity, 'read', field.name)[0]),
        )
        .map(({ field }) => field.name);
    const readers = screen.for ?? ['public', ...roleNames(model)];
    const roles = readers.filter((role) => hiddenFrom(role).length > 0);
    if (roles.length === 0) continue;
    const fields = [...new Set(roles.flatMap(hiddenFrom))];
    yield {
      at: screen.position,
      message: `The \`done\` text of the form \`${screen.route}\` shows ${codes(fields)}, which ${theNamed('role', roles)} cannot read.`,
      help: 'They see a blank in its place. Leave it out of the text, or grant them `read` on it.',
    };
  }
}
