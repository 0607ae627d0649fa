import { rolesOf, someoneWith } from '../../../core/access/actor.ts';
import { isAdoptable, isWritable } from '../../../core/access/editable.ts';
import { writtenWhere } from '../../../core/access/membership.ts';
import { type Permissions, permissionsOf, READ_HISTORY } from '../../../core/access/permissions.ts';
import type { Block } from '../../../core/api/handbook.ts';
import { ALWAYS_READABLE } from '../../../core/model/built-in-fields.ts';
import type { Entity } from '../../../core/model/entity.ts';
import type { Denial, Grant, HeldThrough, Role } from '../../../core/model/model.ts';
import { formatDuration } from '../../../core/values/duration.ts';
import { actionsOf } from '../../audience.ts';
import { type Book, fill, lines, paragraphs, type Reader, table, under } from '../book.ts';
import { conditionInWords } from '../clauses.ts';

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

const roleInWords = (book: Book, name: string) => book.quoted(book.roleLabels([name]));

function whereInWords(book: Book, part: Denial): string | undefined {
  const where = writtenWhere(part);
  return where && conditionInWords(book, where, { addressed: true });
}

function denialInWords(book: Book, denial: Denial): string {
  const words = book.words.roles;
  const where = whereInWords(book, denial);
  if (!denial.member) return fill(words.notIf, where ?? '');
  const role = roleInWords(book, denial.member.role);
  return where ? fill(words.notAsMemberIf, role, where) : fill(words.notAsMember, role);
}

/** When an action is allowed, one case for each grant; `['']` if it is without any limit. */
function casesOf(book: Book, entity: Entity, permissions: Permissions, action: string): string[] {
  const words = book.words.roles;
  if (!permissions.has(entity.name, action)) return [];
  const withHistory = permissions.statedGrantsFor(entity.name, READ_HISTORY);
  const cases = permissions.statedGrantsFor(entity.name, action).map((grant) => {
    const where = whereInWords(book, grant);
    const asMember = entity.name === 'User' ? words.fellowMembers : words.asMember;
    return lines(
      grant.member && fill(asMember, roleInWords(book, grant.member.role)),
      where && fill(words.where, where),
      coverage(book, entity, grant, action),
      action === 'read' && !withHistory.includes(grant) && words.noHistory,
    ).join(' ');
  });
  const denials = permissions.denialsFor(entity.name, action).map((it) => denialInWords(book, it));
  return (cases.includes('') ? [''] : [...new Set(cases)]).map((text) =>
    lines(text, denials).join(' '),
  );
}

/** What the engine would go by for somebody who holds just this role. */
const permissionsOfRole = ({ model }: Book, role: Role) =>
  permissionsOf(model, someoneWith(model, [role.name]));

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

function heldThroughInWords(book: Book, { entity, person, where, organisation }: HeldThrough) {
  const words = book.words.roles;
  const membership = book.entity(entity);
  const [field = ''] = book.fieldLabels(membership, [person]);
  const parts = [book.entity(organisation).label, membership.label, field].map((it) =>
    book.quoted([it]),
  );
  return lines(
    fill(words.heldThrough, ...parts),
    where && fill(words.where, conditionInWords(book, where)),
  ).join(' ');
}

/** A denial also takes from a holder's other roles, which the tables do not show. */
function deniedInWords(book: Book, denial: Denial): string {
  const words = book.words.roles;
  const entity = book.entity(denial.entity);
  const actions = book.quoted(denial.can.map((action) => book.actionLabel(entity, action)));
  const where = whereInWords(book, denial);
  return lines(fill(words.denies, entity.plural, actions), where && fill(words.where, where)).join(
    ' ',
  );
}

function roleRow(book: Book, role: Role): string[][] {
  const { name, label, help, includes, signUp, heldThrough, byLink, external, denies = [] } = role;
  const words = book.words.roles;
  const domains = signUp?.domains && book.list(signUp.domains, 'disjunction');
  return [
    [label],
    lines(
      help,
      (name === 'public' || name === 'admin') && words[name],
      includes.length > 0 && fill(words.includes, book.quoted(book.roleLabels(includes))),
      signUp && (domains ? fill(words.signUpFrom, domains) : words.signUp),
      signUp?.fields &&
        fill(words.signUpFields, book.quoted(book.fieldLabels(book.entity('User'), signUp.fields))),
      heldThrough && heldThroughInWords(book, heldThrough),
      byLink && fill(words.byLink, book.quoted([book.entity(byLink.entity).label])),
      byLink?.expiresMilliseconds !== undefined &&
        fill(words.expires, formatDuration(byLink.expiresMilliseconds)),
      external && name !== 'public' && words.external,
      denies.map((denial) => deniedInWords(book, denial)),
    ),
  ];
}

/** A grant's case cannot name the fields that the reader is told nothing of, so this says the rest. */
function someFieldsOnly(book: Book, entity: Entity, permissions: Permissions): string | false {
  const names = entity.fields.map(({ name }) => name);
  const isPartial =
    permissions.has(entity.name, 'read') && names.some((name) => !book.knows(entity.name, name));
  const read = names.filter((name) => permissions.covering(entity.name, 'read', name).length > 0);
  const chosen = read.filter((name) => !ALWAYS_READABLE.includes(name));
  const labels = book.fieldLabels(entity, chosen.length > 0 ? chosen : read);
  return isPartial && fill(book.words.roles.someFields, book.quoted(labels));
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
  return under(entity.plural, [
    ...table(entity.plural, words.yourHead, cells),
    ...paragraphs(someFieldsOnly(book, entity, permissions)),
  ]);
}

export function roleBlocks(book: Book, title: string): Block[] {
  const { model, reader } = book;
  const words = book.words.roles;
  if (reader) {
    const roles = rolesOf(reader.person).filter((name) => name !== 'public');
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
