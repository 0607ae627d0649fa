import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const JOBS = `
entities:
  Org: { fields: { name: text, terms: text } }
  Member:
    within: org
    fields:
      org: { type: ref, to: Org, required: true }
      person: { type: ref, to: User, required: true }
  Job:
    within: org
    fields:
      org: { type: ref, to: Org, required: true }
      terms: { type: text, default: =record.org.terms }
roles:
  public: { grants: [{ entity: Org, can: [read], fields: [name] }] }
  member:
    heldThrough: { entity: Member, person: person }
    grants: [{ entity: Job, can: [read, create] }]
`;

onEachDatabase((database) => {
  test("a form's preview works out nothing in an organisation of which one is no member", async () => {
    const site = await startApp(JOBS, database);
    const own = await site.system.create('Org', { terms: 'Ours' });
    const other = await site.system.create('Org', { terms: 'Theirs' });
    const eve = await site.person('Eve');
    await site.system.create('Member', { org: own, person: eve.id });
    const http = await site.http(eve);
    const preview = async (values, headers) =>
      (await http.post('/api/preview/Job', { values }, headers)).text;
    expect(await preview({ org: own.id })).toContain('Ours');
    for (const text of [
      await preview({ org: other.id }),
      await preview({}, { 'ninefold-within': other.id }),
    ]) {
      expect(text).toContain('FORBIDDEN');
      expect(text).not.toContain('Theirs');
    }
  });
});
