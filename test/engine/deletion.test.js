import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPECIFICATION = `
entities:
  Folder:
    fields: { name: text, twin: { type: ref, to: Folder, onDelete: cascade } }
  Lock:
    fields: { folder: { type: ref, to: Folder } }
  Page:
    fields:
      home: { type: ref, to: Folder, onDelete: cascade }
      seenIn: { type: refs, to: Folder, onDelete: clear }
      links:
        type: lines
        fields:
          to: { type: ref, to: Folder, onDelete: cascade }
          via: { type: ref, to: Folder, onDelete: clear }
lifecycles:
  Page:
    initial: draft
    states: { draft: {}, published: { final: true } }
    transitions: { publish: { from: draft, to: published } }
rules:
  Page:
    notFromArchive: { on: [delete], check: "coalesce(record.home.name, 'archive') != 'archive'" }
roles:
  keeper:
    grants: [{ entity: Folder, can: [read, delete] }]
`;

onEachDatabase((database) => {
  async function start(name = 'inbox') {
    const site = await startApp(SPECIFICATION, database);
    const [keeper, folder] = [
      await site.person('Kit', ['keeper']),
      await site.system.create('Folder', { name }),
    ];
    return { site, system: site.system, folder, remove: () => keeper.delete('Folder', folder.id) };
  }

  test('cascade and clear reach records that the deleter cannot, with history', async () => {
    const { system, folder, remove } = await start();
    const [twin, other] = [
      await system.create('Folder', { twin: folder }),
      await system.create('Folder', {}),
    ];
    await system.update('Folder', folder.id, { twin });
    await system.create('Page', { home: folder });
    const page = await system.create('Page', {
      seenIn: [folder, other],
      links: [{ to: folder }, { to: other, via: folder }],
    });
    await remove();
    expect((await system.list('Folder')).items).toMatchObject([{ id: other.id }]);
    expect((await system.list('Page')).items).toMatchObject([
      { id: page.id, seenIn: [{ id: other.id }], links: [{ id: page.links[1].id, via: null }] },
    ]);
    expect((await system.history('Page', page.id)).items.at(-1)).toMatchObject({
      action: 'update',
      by: null,
    });
  });

  test('a plain reference refuses', async () => {
    const { site, system, folder, remove } = await start();
    await system.create('Page', { home: folder });
    await system.create('Lock', { folder });
    await site.refuses('IN_USE', remove);
  });

  test.for(['home', 'seenIn'])('a locked record refuses through %s', async (field) => {
    const { site, system, folder, remove } = await start();
    const page = await system.create('Page', { [field]: field === 'home' ? folder : [folder] });
    await system.do('Page', page.id, 'publish');
    await site.refuses('IN_USE', remove);
  });

  test('a cascade obeys rules', async () => {
    const { site, system, folder, remove } = await start('archive');
    await system.create('Page', { home: folder });
    await site.refuses('IN_USE', remove);
  });
});
