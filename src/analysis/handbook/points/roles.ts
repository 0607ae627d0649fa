import { isAdoptable, isWritable } from '../../../core/access/editable.ts';
import { type Permissions, permissionsOf, READ_HISTORY } from '../../../core/access/permissions.ts';
import type { Block } from '../../../core/api/handbook.ts';
import { ALWAYS_READABLE } from '../../../core/model/built-in-fields.ts';
import type { Entity } from '../../../core/model/entity.ts';
import type { Grant, Role } from '../../../core/model/model.ts';
import { ACTIONS } from '../../../core/model/names.ts';
import { type Book, fill, lines, paragraphs, type Reader, table, under } from '../book.ts';
import { conditionInWords } from '../clauses.ts';

const actionsOf = ({ lifecycle }: Entity) => [
  ...ACTIONS,
  ...(lifecycle?.transitions.map(({ name }) => name) ?? []),
];

/** Names the fields that it covers or those that it does not, whichever are fewer. */
function coverage(book: Book, entity: Entity, grant: Grant, action: string): string {
  const isAboutFields = ['read', 'create', 'update', 'import', 'adopt'].includes(action);
  if (!isAboutFields) return '';
  const permissions = permissionsOf(book.model, 'system');
  const matters = action === 'read' ? () => true : action === 'adopt' ? isAdoptable : isWritable;
  const names = entity.fields
    .filter(matters)
    .map(({ name }) => name)
    .filter((name) => !ALWAYS_READABLE.includes(name));
  const [covered, others] = [true, false].map((wanted) =>
    book.fieldLabels(
      entity,
      names.filter((name) => permissions.covers(grant, action, name) === wanted),
    ),
  ) as [string[], string[]];
  if (others.length === 0) return '';
  const isShorter = covered.length > 0 && covered.length <= others.length;
  const words = book.words.roles;
  return isShorter
    ? fill(words.only, book.quoted(covered))
    : fill(words.except, book.quoted(others));
}

/** When an action is allowed, one case for each grant; `['']` if it is without any limit. */
function casesOf(book: Book, entity: Entity, permissions: Permissions, action: string): string[] {
  const withHistory = permissions.grantsFor(entity.name, READ_HISTORY);
  const cases = permissions.grantsFor(entity.name, action).map((grant) => {
    const where = grant.where && conditionInWords(book, grant.where, { addressed: true });
    const limits = [where && fill(book.words.roles.where, where)];
    const noHistory =
      action === 'read' && !withHistory.includes(grant) && book.words.roles.noHistory;
    return lines(limits, coverage(book, entity, grant, action), noHistory).join(' ');
  });
  return cases.includes('') ? [''] : [...new Set(cases)];
}

/** What the engine would go by for somebody who holds just this role. */
function permissionsOfRole({ model }: Book, role: Role): Permissions {
  const roles = role.name === 'public' ? [] : [role.name, ...role.includes];
  const holder = { id: '', name: '', email: '', roles };
  return permissionsOf(model, holder);
}

function whoCanDoWhat(book: Book, entity: Entity, roles: Role[]): Block[] {
  const words = book.words.roles;
  const cases: string[] = [];
  const numberOf = (text: string) =>
    cases.includes(text) ? cases.indexOf(text) + 1 : cases.push(text);
  const rows = actionsOf(entity).flatMap((action) => {
    const found = roles.map((role) => casesOf(book, entity, permissionsOfRole(book, role), action));
    if (found.every(({ length }) => length === 0)) return [];
    const cells = found.map((texts) => {
      if (texts[0] === undefined) return words.no;
      if (texts[0] === '') return words.yes;
      const numbers = texts.map(numberOf).sort((a, b) => a - b);
      return fill(words.cases, book.list(numbers.map(String), 'disjunction'));
    });
    return [[book.actionLabel(entity, action), ...cells].map((text) => [text])];
  });
  if (rows.length === 0) return [];
  const title = fill(words.whoCan, entity.plural);
  const head = [words.action, ...roles.map(({ label }) => label)];
  const notes: Block[] = cases.length > 0 ? [{ kind: 'numbered', items: cases }] : [];
  return under(title, [{ kind: 'table', title, head, rows, matrix: true }, ...notes]);
}

function roleRow(book: Book, { name, label, help, includes, signUp, external }: Role): string[][] {
  const words = book.words.roles;
  const domains = signUp?.domains && book.list(signUp.domains, 'disjunction');
  return [
    [label],
    lines(
      help,
      (name === 'public' || name === 'admin') && words[name],
      includes.length > 0 && fill(words.includes, book.quoted(book.roleLabels(includes))),
      signUp && (domains ? fill(words.signUpFrom, domains) : words.signUp),
      external && name !== 'public' && words.external,
    ),
  ];
}

/** Actions that are allowed in the same cases share a row. */
function whatYouMay(book: Book, { person }: Reader, entity: Entity): Block[] {
  const words = book.words.roles;
  const permissions = permissionsOf(book.model, person);
  const rows = new Map<string, { actions: string[]; cases: string[] }>();
  for (const action of actionsOf(entity)) {
    const cases = casesOf(book, entity, permissions, action);
    if (cases.length === 0) continue;
    const row = rows.get(cases.join()) ?? { actions: [], cases };
    row.actions.push(book.actionLabel(entity, action));
    rows.set(cases.join(), row);
  }
  const cells = [...rows.values()].map(({ actions, cases }) => [
    [actions.join(', ')],
    cases.map((text) => text || words.always),
  ]);
  return under(entity.plural, table(entity.plural, words.yourHead, cells));
}

export function roleBlocks(book: Book, title: string): Block[] {
  const { model, reader } = book;
  const words = book.words.roles;
  if (reader) {
    const { roles } = reader.person;
    return [
      ...paragraphs(
        roles.length > 0 && fill(words.yourRoles, book.list(book.roleLabels(roles))),
        words.principle,
      ),
      ...book.entities.flatMap((entity) => whatYouMay(book, reader, entity)),
    ];
  }
  if (!model.roles.some(({ position }) => position)) return [];
  const isBuiltIn = ({ name }: Role) => Number(name === 'public' || name === 'admin');
  const roles = model.roles
    .filter(({ name, position }) => name !== 'public' || position)
    .sort((a, b) => isBuiltIn(a) - isBuiltIn(b));
  const entities = model.entities.toSorted(
    (a, b) => Number(a.name === 'User') - Number(b.name === 'User'),
  );
  const rows = roles.map((role) => roleRow(book, role));
  return [
    ...table(title, words.head, rows),
    ...paragraphs(`${words.principle} ${words.you}`),
    ...entities.flatMap((entity) => whoCanDoWhat(book, entity, roles)),
  ];
}
