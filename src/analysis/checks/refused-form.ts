import type { Permissions } from '../../core/access/permissions.ts';
import { contentOf, createsRecord } from '../../core/model/screen-kinds.ts';
import { audiencesOf, permissionsFor, roleNames } from '../audience.ts';
import { code, theNamed } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

/** What a form does by itself, and what its sender would need for it. */
function needsOf(entity: string, { presets = [], transition }: ReturnType<typeof contentOf>) {
  const setting = presets.map((field) => ({
    does: `sets ${code(field)}`,
    help: `Add ${code(field)} to the fields of their \`create\` grant.`,
    isMet: (held: Permissions) => held.covering(entity, 'create', field).length > 0,
  }));
  if (!transition) return setting;
  const running = {
    does: `runs ${code(transition)}`,
    help: `Add ${code(transition)} to their grant.`,
    isMet: (held: Permissions) => held.has(entity, transition),
  };
  return [...setting, running];
}

/** A form's `values` and `then` are written as its sender, so one who lacks the grant can never send it. */
export function* refusedForm({ model, hasRoles }: CheckContext): Iterable<Finding> {
  if (!hasRoles) return;
  for (const form of model.screens.filter(createsRecord)) {
    const content = contentOf(form);
    const entity = content.sources[0]?.entity ?? '';
    for (const { does, help, isMet } of needsOf(entity, content)) {
      const isRefused = (role: string) => {
        const senders = audiencesOf(role)
          .map((audience) => permissionsFor(model, audience))
          .filter((held) => held.has(entity, 'create'));
        return senders.length > 0 && !senders.some(isMet);
      };
      const roles = (form.for ?? ['public', ...roleNames(model)]).filter(isRefused);
      if (roles.length === 0) continue;
      yield {
        at: form.position,
        message: `The form ${code(form.route)} ${does}, which ${theNamed('role', roles)} may not.`,
        help: `It will refuse all that they send. ${help}`,
      };
    }
  }
}
