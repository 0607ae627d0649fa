import { expect, test } from 'vitest';
import { load } from '../spec/support.js';
import { onEachDatabase } from '../support/databases.js';
import { CAREERS, careers } from './support.js';

const open = (http, path, headers) => http.get('/api/screen', { path }, headers);
const within = ({ id }) => ({ 'ninefold-within': id });

onEachDatabase((kind) => {
  test('a parameter finds its record, and the screen’s `where` then works in any request', async () => {
    const { visitor, acme } = await careers(kind);
    const { screen, params } = (await open(visitor, '/at/ACME/')).body;
    expect(screen).toMatchObject({ title: 'Jobs at Acme', color: 'teal' });
    expect(params.org).toMatchObject({ id: acme.id, name: 'Acme' });
    expect(params.org).not.toHaveProperty('secret');
    expect(screen.where.source).toContain("!= 'params.org'");
    const where = screen.where.source;
    expect((await visitor.all('/api/records/Job', { where })).map(({ title }) => title)).toEqual([
      'Baker',
    ]);
    expect((await visitor.get('/api/totals/Job', { where })).body.groups[0].values).toEqual([1]);
    expect((await open(visitor, '/at/bolt')).body.screen.color).toBeUndefined();
  });

  test('a record that a request names is read as the caller', async () => {
    const { visitor, member, acme, spy } = await careers(kind);
    const count = async (http, where) => (await http.all('/api/records/Org', { where })).length;
    for (const where of [
      `Org("${acme.id}").secret == 'Broke.'`,
      `Job("${spy.id}").title == 'Spy'`,
    ]) {
      expect(await count(visitor, where), where).toBe(0);
      expect(await count(member, where), where).toBe(2);
    }
    expect((await visitor.get('/api/records/Org', { where: 'record == Org(1)' })).status).toBe(400);
  });

  test('a number names a record only within the organisation before it, or the chosen one', async () => {
    const { visitor, member, acme, bolt, baker, pilot, spy } = await careers(kind);
    const found = async (...request) => (await open(...request)).body.record?.id;
    expect(await found(visitor, '/at/acme/J-1')).toBe(baker.id);
    expect(await found(visitor, '/at/bolt/J-1')).toBe(pilot.id);
    expect(await found(member, '/at/bolt/J-1', within(acme))).toBe(pilot.id);
    expect(await found(member, '/at/acme/J-2')).toBe(spy.id);
    expect(await found(member, '/inside/J-1', within(bolt))).toBe(pilot.id);
    expect((await open(member, '/inside/J-1')).status).toBe(404);
  });

  test('a hidden record, a missing one and a strange path get the same answer', async () => {
    const { visitor } = await careers(kind);
    const paths = [
      '/at/acme/J-2',
      '/at/acme/J-9',
      '/at/%00/J-1',
      '/at/%E0/J-1',
      '/at/a%22b',
      `/at/${'x'.repeat(5000)}`,
    ];
    const answers = await Promise.all(paths.map((path) => open(visitor, path)));
    expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(answers[0].status).toBe(401);
  });

  test('a link to a record uses the first screen that it can fill', async () => {
    const { site, visitor, member, acme, bolt, pilot, baker } = await careers(kind);
    const address = async (http, { id }, headers) =>
      (await http.get(`/api/records/Job/${id}/address`, { from: '/at/acme' }, headers)).body.path;
    expect(await address(visitor, pilot)).toBe('/at/bolt/J-1');
    // The present route would lead to Acme's J-1.
    await site.system.update('Org', bolt.id, { slug: null });
    expect(await address(visitor, pilot)).toBeNull();
    await site.system.update('Org', acme.id, { slug: null });
    expect(await address(member, baker, within(acme))).toBe('/inside/J-1');
  });

  test('the switcher offers a member their own organisations, and not all that are public', async () => {
    const { member, acme, bolt } = await careers(kind);
    expect((await member.get('/api/organisations/Org')).body.items).toEqual([
      { id: acme.id, title: 'Acme' },
    ]);
    const { organisations, hasOwnMenu } = (await member.get('/api/app', {}, within(bolt))).body;
    expect(organisations).toMatchObject({ current: { id: acme.id }, hasChoice: false });
    expect(hasOwnMenu).toBe(true);
  });

  test('a calendar with parameters can be subscribed to', async () => {
    const { member, visitor } = await careers(kind);
    const { url } = (await member.post('/api/calendars', { screen: '/at/bolt/dates' })).body;
    const { text } = await visitor.get(new URL(url).pathname);
    expect(text.match(/^SUMMARY:.*/gm).map((line) => line.trim())).toEqual(['SUMMARY:Pilot']);
  });
});

test('in a page, a value stays text unless its field is Markdown', async () => {
  const { site, visitor, acme } = await careers();
  await site.system.update('Org', acme.id, { name: '[A](//x.example) *b*', about: '**We** bake.' });
  expect((await open(visitor, '/at/acme/about')).body.screen.markdown).toBe(
    '# \\[A\\]\\(\\/\\/x\\.example\\) \\*b\\*\n**We** bake.',
  );
});

const withScreen = (screen) => CAREERS.replace('screens:', `screens:\n  ${screen}`);

test('a screen names its organisation only to those who read the way there', async () => {
  const text = withScreen(
    '/job/:job: { for: [public], params: { job: Job.id }, page: Hello }',
  ).replace('except: [salary]', 'except: [salary, org]');
  const { visitor, member, acme, baker } = await careers(undefined, text);
  expect((await open(visitor, `/job/${baker.id}`)).text).not.toContain(acme.id);
  expect((await open(member, `/job/${baker.id}`)).body.organisation).toBe(acme.id);
});

test('a number that no earlier parameter places in an organisation is a fault', () => {
  const { diagnostics } = load(
    withScreen('/job/:job: { params: { job: Job.number }, page: Hello }'),
  );
  expect(diagnostics).toMatchObject([
    { code: 'invalid-route', message: expect.stringContaining('only within one Org') },
  ]);
});
