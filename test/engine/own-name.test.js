import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const BADGES = `
entities:
  Badge: { fields: { holder: { type: ref, to: User, default: =user }, printed: text } }
lifecycles:
  Badge:
    on: { update: [{ update: =user, values: { name: =record.printed } }] }
roles:
  staff: { grants: [{ entity: Badge, can: [read, create, update] }] }
`;

onEachDatabase((database) => {
  test("a write's answer has the writer's name as that write left it", async () => {
    const site = await startApp(BADGES, database);
    const ann = await site.person('Ann', ['staff']);
    const { id, holder } = await ann.create('Badge', {});
    expect(holder.title).toBe('Ann');
    expect((await ann.update('Badge', id, { printed: 'Anna' })).holder.title).toBe('Anna');
  });
});
