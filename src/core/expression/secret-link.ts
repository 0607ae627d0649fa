import { suggestion } from '../suggest.ts';
import { Mistake } from './problem.ts';
import { descendants, isVariable, type Node, type Template } from './tree.ts';
import { describeType, TEXT } from './types.ts';

/** Which links `link(record, 'role')` may make at a place in the specification. */
export interface LinkScope {
  roles: { name: string; entity: string }[];
  /** In a form's `done`, where a link to any other record would hand that to whoever sends the form. */
  isForNewRecord?: boolean;
}

/** Checks `link(record, 'role')`. */
export function secretLink(record: Node, named: Node, scope: LinkScope | undefined): Node {
  if (!scope) {
    throw new Mistake(
      'not-in-scope',
      'A link for a role is a secret, so it cannot be stored or shown here.',
      "Use it in what a call sends, or in a form's `done`.",
    );
  }
  if (named.kind !== 'literal' || typeof named.value !== 'string')
    throw new Mistake('type-mismatch', "Name the role in quotes, as in `link(record, 'guest')`.");
  const role = scope.roles.find(({ name }) => name === named.value);
  if (!role) {
    const names = scope.roles.map(({ name }) => name);
    const message = `There is no role \`${named.value}\` with \`byLink\`.`;
    throw new Mistake('unknown-role', message, suggestion(named.value, names));
  }
  if (record.type.kind !== 'record' || record.type.entity !== role.entity) {
    const message = `A link for \`${role.name}\` leads to a record of ${role.entity}, but this is ${describeType(record.type)}.`;
    throw new Mistake('type-mismatch', message);
  }
  if (scope.isForNewRecord && !isVariable(record, 'record')) {
    const message = "A form's `done` can link only to `record`, which its sender has just made.";
    throw new Mistake('not-in-scope', message, 'Send the link in a call instead.');
  }
  return { kind: 'link', type: TEXT, record, role: role.name };
}

export const holdsSecretLink = (template: Template) =>
  template.some(
    (part) =>
      typeof part !== 'string' &&
      [...descendants(part.root)].some((node) => node.kind === 'link' && node.role),
  );
