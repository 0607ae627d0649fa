import { expect, test } from 'vitest';
import { readHome, searchEverywhere } from '../../src/engine/read/overview.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const NOTES = `
entities:
  Note: { fields: { name: text, body: longtext } }
roles:
  reader: { grants: [{ entity: Note, can: [read] }] }
`;

onEachDatabase((database) => {
  test('large records push no others out of the search or the home page', async () => {
    const site = await startApp(NOTES, database);
    const reader = await site.person('Rae', ['reader']);
    for (const body of [...Array(6).fill('small'), ...Array(4).fill('x '.repeat(950_000))])
      await site.system.create('Note', { name: 'printer', body });
    expect((await reader.list('Note', { sort: '-updatedAt' })).items.length).toBeLessThan(10);
    expect((await searchEverywhere(reader.context(), 'printer')).items).toHaveLength(10);
    expect((await readHome(reader.context())).activity).toHaveLength(10);
  });
});
