import { expect, test } from 'vitest';
import { clientFor } from '../../src/engine/client.ts';
import { openDatabase } from '../../src/store/open.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { listen } from '../support/http.js';
import { eventually } from '../support/receivers.js';

const SPECIFICATION = `
entities:
  Ping: { fields: { text: text } }
  Note:
    fields: { text: text, owner: { type: ref, to: User } }
roles:
  writer:
    grants: [{ entity: Note, can: [read], where: record.owner == user }, { entity: Ping, can: [read] }]
`;

onEachDatabase((database) => {
  test('live events reach those who read the record or just did, and end with their access', async () => {
    const site = await startApp(SPECIFICATION, database);
    const people = [await site.person('Ann', ['writer']), await site.person('Bob', ['writer'])];
    const [ann, bob] = [
      await listen(await site.http(people[0])),
      await listen(await site.http(people[1])),
    ];
    // On PostgreSQL the writes come through another connection, as from another process.
    const other = database.scratchUrl ? await openDatabase(site.location) : undefined;
    const system = other
      ? clientFor({ ...site.app, database: other }, () => 'system')
      : site.system;
    const notes = ({ events }) => events().filter(({ entity }) => entity === 'Note');
    async function counts() {
      const { id } = await system.create('Ping', {});
      await eventually(() =>
        expect([ann, bob].every(({ events }) => events().some((event) => event.id === id))).toBe(
          true,
        ),
      );
      return [notes(ann).length, notes(bob).length];
    }
    await eventually(async () => {
      await system.create('Ping', {});
      expect(ann.events()).not.toEqual([]);
    });

    const { id } = await system.create('Note', { owner: people[0].id, text: 'private' });
    expect(await counts()).toEqual([1, 0]);
    expect(notes(ann)).toEqual([{ kind: 'record', entity: 'Note', id }]);
    await system.update('Note', id, { owner: people[1].id });
    expect(await counts()).toEqual([2, 1]);
    await system.update('Note', id, { text: 'edited' });
    expect(await counts()).toEqual([2, 2]);
    await system.delete('Note', id);
    expect(await counts()).toEqual([2, 3]);
    await system.update('User', people[1].id, { active: false });
    await bob.ended;
    await other?.close();
  });
});
