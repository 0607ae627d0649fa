import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';

const NOTES = `
entities:
  Note:
    fields: { text: text }
`;

test('a mistaken argument is refused by name, and changes nothing', async () => {
  const site = await startApp(NOTES);
  const { system } = site;
  const { id } = await system.create('Note', { text: 'a' });
  for (const [attempt, message] of [
    [() => system.get('Note', 5), '`id` must be a string.'],
    [() => system.get(undefined, id), '`entity` must be a string.'],
    [() => system.delete('Note'), '`id` must be a string.'],
    [() => system.do('Note', id), '`transition` must be a string.'],
    [() => system.comment('Note', id, {}), '`text` must be a string.'],
    [
      () => system.list('Note', { wher: 'false' }),
      'There is no option `wher`. Did you mean `where`?',
    ],
    [() => system.list('Note', 'false'), 'The options must be an object.'],
    [() => system.history('Note', id, { limit: '5' }), '`limit` must be a number.'],
    [
      () => system.update('Note', id, { text: 'b' }, { dryrun: true }),
      'There is no option `dryrun`. Did you mean `dryRun`?',
    ],
  ]) {
    expect((await site.refuses('BAD_REQUEST', attempt)).message).toBe(message);
  }
  expect((await system.list('Note', { after: null, where: undefined })).items).toHaveLength(1);
});

test("a refusal that comes before the actor is known is in the application's language too", async () => {
  const site = await startApp(`purpose: { locale: de }${NOTES}`);
  const { message, errors } = await site.refuses('BAD_REQUEST', () => site.system.list(5));
  expect(message).toMatch(/^`entity` muss/);
  expect(errors).toStrictEqual([{ code: 'BAD_REQUEST', field: 'entity', message }]);
});
