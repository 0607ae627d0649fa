import { expect, test } from 'vitest';
import { faultsOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPECIFICATION = `
entities:
  User:
    fields: { team: text }
  Note:
    fields:
      text: text
      secret: text
      owner: { type: ref, to: User, default: =user }
      approver: { type: ref, to: User }
      shared: boolean
      see: { type: ref, to: Note }
      also: { type: refs, to: Note }
  Tip:
    fields: { text: text, owner: { type: ref, to: User } }
  Poster:
    fields: { text: text }
lifecycles:
  Note:
    initial: open
    states: { open: {}, approved: {} }
    transitions:
      approve: { from: open, to: approved }
      giveAway: { from: open, set: { owner: null } }
rules:
  Note:
    notOwn: { on: [approve], check: user != record.owner, error: OWN }
    byLeads: { on: [approve], check: "'staff' in user.roles && 'staff' in record.approver.roles" }
errors: { OWN: { message: Not your own., status: 403 } }
roles:
  public:
    grants:
      - { entity: Poster, can: [read] }
      - { entity: Tip, can: [create], fields: [text] }
      - { entity: Tip, can: [read], where: record.owner != user }
  staff:
    grants:
      - { entity: Note, can: [read, create, update, giveAway], where: record.owner == user }
      - { entity: Note, can: [read], where: record.shared, fields: [text] }
      - { entity: Note, can: [update], where: record.shared, fields: [text] }
      - { entity: User, can: [read, update], where: record == user }
  lead:
    includes: [staff]
    grants: [{ entity: Note, can: [read, create, approve] }]
  customer:
    external: true
    grants: [{ entity: Note, can: [read], where: record.shared }]
`;

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(SPECIFICATION, database);
    return {
      site,
      ann: await site.person('Ann', ['staff']),
      bob: await site.person('Bob', ['staff']),
    };
  }

  test('grants add up record by record, and count a record once', async () => {
    const { site, ann, bob } = await start();
    const own = await ann.create('Note', { text: 'a', secret: 'mine', shared: true });
    const theirs = await bob.create('Note', { text: 'b', secret: 'theirs', shared: true });
    const hidden = await bob.create('Note', { text: 'c' });
    const { items, count } = await ann.list('Note', { count: true });
    expect(count).toBe(2);
    expect(items[0]).toMatchObject({ id: own.id, secret: 'mine' });
    expect(items[1]).toEqual({
      id: theirs.id,
      version: 1,
      state: 'open',
      text: 'b',
      _title: 'b',
      _can: ['update'],
    });
    expect((await ann.list('Note', { where: 'record.secret == null' })).items).toMatchObject([
      { id: theirs.id },
    ]);
    expect((await ann.history('Note', theirs.id)).items).toEqual([
      {
        at: null,
        by: null,
        action: 'create',
        version: 1,
        changes: { text: { from: null, to: 'b' }, state: { from: null, to: 'open' } },
      },
    ]);
    await ann.update('Note', theirs.id, { text: 'edited' });
    expect(
      faultsOf(
        await site.refuses('FORBIDDEN', () =>
          ann.update('Note', theirs.id, { text: 'x', secret: 'theirs' }),
        ),
      ),
    ).toEqual(['secret FORBIDDEN']);
    for (const attempt of [
      () => ann.get('Note', hidden.id),
      () => ann.history('Note', hidden.id),
      () => ann.update('Note', hidden.id, {}, { version: 9 }),
      () => ann.delete('Note', hidden.id),
    ]) {
      await site.refuses('NOT_FOUND', attempt);
    }
  });

  test('a grant must hold on the result too', async () => {
    const { site, ann, bob } = await start();
    const { id } = await ann.create('Note', { shared: true });
    await site.refuses('FORBIDDEN', () => ann.create('Note', { owner: bob.id }));
    await site.refuses('FORBIDDEN', () => ann.update('Note', id, { owner: bob.id }));
    await ann.update('Note', id, { shared: false });
    expect(await ann.do('Note', id, 'giveAway')).toEqual({ id, _can: [] });
  });

  test('an unreadable record is no reference, but is not lost from one', async () => {
    const { site, ann, bob } = await start();
    const [visible, hidden] = [
      await ann.create('Note', { text: 'mine' }),
      await bob.create('Note', { text: 'hidden' }),
    ];
    const { id } = await site.system.create('Note', { owner: ann.id, see: hidden, also: [hidden] });
    const refusals = [hidden.id, 'nothing'].map((see) =>
      ann.update('Note', visible.id, { see }).catch((error) => error.errors),
    );
    expect(await refusals[0]).toMatchObject([{ code: 'UNKNOWN_REFERENCE' }]);
    expect(await refusals[0]).toEqual(await refusals[1]);
    const updated = await ann.update('Note', id, { see: hidden.id, also: [visible] });
    expect(updated).toMatchObject({
      see: { id: hidden.id, title: null },
      also: [{ title: 'mine' }],
    });
    expect((await site.system.get('Note', id)).also.map(({ title }) => title)).toEqual([
      'mine',
      'hidden',
    ]);
  });

  test('nobody approves their own, whoever typed it in; included roles count', async () => {
    const { site } = await start();
    const [lea, leo] = [await site.person('Lea', ['lead']), await site.person('Leo', ['lead'])];
    const { id } = await leo.create('Note', { owner: lea.id, approver: leo.id });
    await site.refuses('OWN', () => lea.do('Note', id, 'approve'));
    expect((await leo.do('Note', id, 'approve')).state).toBe('approved');
  });

  test('only an administrator makes people or gives roles, and sees no business record', async () => {
    const { site, ann, bob } = await start();
    const admin = await site.person('Ada', ['admin']);
    const note = await ann.create('Note', { shared: true });
    expect((await ann.update('User', ann.id, { team: 'Blue', name: 'Anna' })).team).toBe('Blue');
    for (const values of [{ roles: ['admin'] }, { email: 'x@example.com' }, { active: false }]) {
      await site.refuses('FORBIDDEN', () => ann.update('User', ann.id, values));
    }
    await site.refuses('FORBIDDEN', () =>
      ann.create('User', { name: 'X', email: 'x@example.com' }),
    );
    expect(await bob.get('User', ann.id)).toEqual({
      id: ann.id,
      version: 2,
      name: 'Anna',
      _title: 'Anna',
      _can: [],
    });
    await site.refuses('DUPLICATE', () =>
      admin.create('User', { name: 'X', email: 'ANN@example.com' }),
    );
    await site.refuses('FORBIDDEN', () => admin.list('Note'));
    await site.refuses('NOT_FOUND', () => admin.get('Note', note.id));
    await site.refuses('FORBIDDEN', () => admin.delete('User', bob.id));
    await site.refuses('IN_USE', () => admin.update('User', admin.id, { roles: ['staff'] }));
    await site.refuses('IN_USE', () => admin.update('User', admin.id, { active: false }));
    await admin.update('User', bob.id, { roles: ['admin'], team: 'Red' });
    await admin.update('User', admin.id, { roles: [] });
  });

  test("an external person reads nobody else's name, and a visitor matches no grant on `user`", async () => {
    const { site, ann } = await start();
    const customer = await site.person('Cy', ['customer']);
    await ann.create('Note', { shared: true });
    expect((await customer.list('Note')).items).toMatchObject([
      { owner: { id: ann.id, title: null } },
    ]);
    expect((await customer.list('Note', { where: "record.owner.name == 'Ann'" })).items).toEqual(
      [],
    );
    const tip = await site.visitor.create('Tip', { text: 'hello' });
    expect(tip).toEqual({ id: tip.id, _can: [] });
    await site.refuses('UNAUTHENTICATED', () => site.visitor.list('Tip'));
    await site.refuses('FORBIDDEN', () => site.visitor.create('Tip', { owner: ann.id }));
    await site.refuses('NOT_FOUND', () => site.visitor.get('Poster', tip.id));
    expect((await customer.list('Tip')).items).toMatchObject([{ text: 'hello', createdBy: null }]);
  });
});
