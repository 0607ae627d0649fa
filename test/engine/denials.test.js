import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPECIFICATION = `
entities:
  Case:
    fields: { title: text, about: { type: ref, to: User }, sealed: boolean, notes: integer }
  Note: { fields: { case: { type: ref, to: Case } } }
lifecycles:
  Case:
    initial: open
    states: { open: {}, closed: {} }
    transitions: { close: { from: open, to: closed } }
  Note:
    initial: draft
    states: { draft: {}, filed: {} }
    transitions:
      file: { from: draft, to: filed, effects: [{ update: =record.case, values: { notes: 1 } }] }
roles:
  public:
    grants: [{ entity: Case, can: [read], fields: [title] }]
    denies: [{ entity: Case, can: [read], where: record.sealed && user == null }]
  clerk:
    grants:
      - { entity: Case, can: [read, create, update, delete, close] }
      - { entity: Note, can: [read, create, file] }
    denies:
      - { entity: Case, can: [read], where: record.about == user }
      - { entity: Case, can: [create, update, close], where: record.sealed }
  senior: { includes: [clerk] }
  trainee:
    denies: [{ entity: Case, can: [delete] }, { entity: User, can: [read], where: record != user }]
  admin:
    denies: [{ entity: User, can: [update], where: record == user }]
`;

const titles = async (client, request) =>
  (await client.list('Case', request)).items.map(({ title }) => title).sort();

onEachDatabase((kind) => {
  test('a denial beats every grant, for holders of its role alone', async () => {
    const site = await startApp(SPECIFICATION, kind);
    const [ann, bob] = [await site.person('Ann', ['senior']), await site.person('Bob', ['clerk'])];
    const own = await site.system.create('Case', { title: 'Own case', about: ann.id });
    await site.system.create('Case', { title: 'Sealed case', sealed: true });
    await ann.create('Case', { title: 'Plain case' });
    expect(await titles(ann)).toEqual(['Plain case', 'Sealed case']);
    expect(await titles(ann, { q: 'own' })).toEqual([]);
    expect(await titles(bob, { q: 'own' })).toEqual(['Own case']);
    expect(await titles(bob, { where: "can('close')" })).toEqual(['Own case', 'Plain case']);
    expect(await titles(site.visitor)).toEqual(['Own case', 'Plain case']);
    await site.refuses('NOT_FOUND', () => ann.delete('Case', own.id));
    await site.refuses('NOT_FOUND', () => ann.history('Case', own.id));
    await site.refuses('INVALID', () => ann.create('Note', { case: own.id }));
  });

  test('it refuses an update if it holds before or after, and binds no effect', async () => {
    const site = await startApp(SPECIFICATION, kind);
    const ann = await site.person('Ann', ['clerk']);
    const sealed = await site.system.create('Case', { sealed: true });
    const plain = await ann.create('Case', {});
    expect((await ann.get('Case', sealed.id))._can).toEqual(['delete']);
    await site.refuses('FORBIDDEN', () => ann.create('Case', { sealed: true }));
    await site.refuses('FORBIDDEN', () => ann.update('Case', sealed.id, { sealed: false }));
    await site.refuses('FORBIDDEN', () => ann.update('Case', plain.id, { sealed: true }));
    await site.refuses('FORBIDDEN', () => ann.do('Case', sealed.id, 'close'));
    await ann.do('Note', (await ann.create('Note', { case: sealed.id })).id, 'file');
    expect((await ann.get('Case', sealed.id)).notes).toBe(1);
  });

  test('it takes from other roles, and from the grants that are built in', async () => {
    const site = await startApp(SPECIFICATION, kind);
    const [ann, bob] = [
      await site.person('Ann', ['clerk', 'trainee']),
      await site.person('Bob', ['admin']),
    ];
    const { id } = await ann.create('Case', {});
    await site.refuses('FORBIDDEN', () => ann.delete('Case', id));
    expect((await ann.list('User')).items.map(({ name }) => name)).toEqual(['Ann']);
    await site.refuses('FORBIDDEN', () =>
      bob.update('User', bob.id, { roles: ['admin', 'clerk'] }),
    );
    expect((await bob.update('User', ann.id, { roles: ['clerk'] })).roles).toEqual(['clerk']);
  });
});
