import { describe, expect, test } from 'vitest';
import { readHome } from '../../src/engine/read/overview.ts';
import { startApp } from '../support/app.js';
import { DATABASES } from '../support/databases.js';

const posts = (forPublic) => `
ninefold: 1
entities:
  Post:
    fields: { title: text, body: text, owner: { type: ref, to: User } }
roles:
  public: ${forPublic}
  reader:
    grants: [{ entity: Post, can: [read] }]
  owner:
    grants:
      - { entity: Post, can: [read], history: false }
      - { entity: Post, can: [read], where: record.owner == user, fields: [title] }
`;

async function editedPost(site, values = {}) {
  const { id } = await site.system.create('Post', { title: 'Old', body: 'Secret', ...values });
  await site.system.update('Post', id, { title: 'New', body: 'Harmless' });
  return id;
}

const pastOf = async (client, id) =>
  (await client.history('Post', id)).items.map(({ changes }) => Object.keys(changes));

describe.each(DATABASES)('history on $name', (kind) => {
  const each = test.skipIf(kind.skip);

  for (const forPublic of [
    '{ grants: [{ entity: Post, can: [read] }] }',
    '{ includes: [reader] }',
  ]) {
    each(`does not come with public: ${forPublic}`, async () => {
      const site = await startApp(posts(forPublic), kind);
      const id = await editedPost(site);
      const [nobody, reader] = [await site.person('Nobody'), await site.person('Rae', ['reader'])];
      expect(await site.visitor.get('Post', id)).toMatchObject({ body: 'Harmless' });
      expect(await site.visitor.history('Post', id)).toEqual({ items: [], next: null });
      expect(await pastOf(nobody, id)).toEqual([]);
      expect((await readHome(nobody.context())).activity).toEqual([]);
      expect(await pastOf(reader, id)).toEqual([
        ['title', 'body'],
        ['title', 'body'],
      ]);
      expect((await readHome(reader.context())).activity).toHaveLength(1);
    });
  }

  each('can be given to public', async () => {
    const grants = '{ grants: [{ entity: Post, can: [read], fields: [title], history: true }] }';
    const site = await startApp(posts(grants), kind);
    expect(await pastOf(site.visitor, await editedPost(site))).toEqual([['title'], ['title']]);
  });

  each('shows only the fields of the matching grants that have it', async () => {
    const site = await startApp(posts('{}'), kind);
    const owner = await site.person('Olu', ['owner']);
    const [own, other] = [await editedPost(site, { owner: owner.id }), await editedPost(site)];
    expect(await pastOf(owner, own)).toEqual([['title'], ['title']]);
    expect((await owner.history('Post', own)).items[0]).toMatchObject({ at: null, by: null });
    expect(await pastOf(owner, other)).toEqual([]);
    const nobody = await site.person('Nobody');
    await site.refuses('NOT_FOUND', () => nobody.history('Post', own));
  });

  each('a colleague cannot tell sick leave from a holiday', async () => {
    const site = await startApp('examples/leave', kind, { now: '2026-03-02T09:00:00Z' });
    const manager = await site.person('Mia', ['manager']);
    const colleague = await site.person('Oli', ['employee']);
    const seen = [];
    for (const reason of ['sick', 'unpaid']) {
      const away = await site.person(reason, ['employee'], { manager: manager.id });
      const { id } = await away.create('Request', { kind: reason, firstDay: '2026-03-10' });
      await away.do('Request', id, 'submit');
      if (reason !== 'sick') await manager.do('Request', id, 'approve');
      const view = await colleague.get('Request', id);
      const history = await colleague.history('Request', id);
      seen.push({ ...view, id: null, employee: null, _title: null, history });
    }
    expect(seen[0]).toEqual(seen[1]);
    expect(seen[0]).toMatchObject({ state: 'approved', history: { items: [] } });
  });
});
