import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { eventually, mailReceiver } from '../support/receivers.js';

const LETTERS = `
entities:
  Secret: { fields: { text: text, owner: { type: ref, to: User } } }
  Letter:
    fields: { secret: { type: ref, to: Secret, onDelete: clear }, email: email }
    documents:
      copy: { keptOn: send, calendar: { start: =today, summary: "{{ record.secret.text }}" } }
lifecycles:
  Letter: { transitions: { send: {} } }
roles:
  member:
    grants:
      - { entity: Letter, can: [read] }
      - { entity: Secret, can: [read], where: record.owner == user }
  boss:
    grants: [{ entity: Letter, can: [read] }, { entity: Secret, can: [read] }]
  trainee:
    denies: [{ entity: Secret, can: [read], where: record.text == 'Salary' }]
calls:
  post: { on: [Letter.send], notify: { to: =record.email, subject: Letter, attach: [copy] } }
`;

async function start(options) {
  const site = await startApp(LETTERS, undefined, options);
  const secret = await site.system.create('Secret', { text: 'Salary' });
  const { id } = await site.system.create('Letter', { secret: secret.id, email: 'cy@example.net' });
  await site.system.do('Letter', id, 'send');
  return { site, secret, id };
}

test('deleting a record that a kept document quotes opens it to nobody new', async () => {
  const { site, secret, id } = await start();
  const readers = [];
  for (const [name, ...roles] of [
    ['Mo', 'member'],
    ['Bo', 'boss'],
    ['Ty', 'boss', 'trainee'],
  ])
    readers.push(await site.http(await site.person(name, roles)));
  const statuses = () =>
    Promise.all(
      readers.map(
        async (http) => (await http.get(`/api/records/Letter/${id}/documents/copy`)).status,
      ),
    );
  expect(await statuses()).toEqual([403, 200, 403]);
  await site.system.delete('Secret', secret.id);
  expect(await statuses()).toEqual([403, 200, 403]);
});

test('a mail has its kept document although the record was deleted before it left', async () => {
  const smtp = await mailReceiver();
  const { site, id } = await start({ sendsMail: true, env: { SMTP_URL: smtp.url } });
  await site.system.delete('Letter', id);
  await site.serve();
  await eventually(() =>
    expect(String(smtp.mails[0].attachments[0].content)).toContain('SUMMARY:Salary'),
  );
});
