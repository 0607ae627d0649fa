import { expect, test } from 'vitest';
import { folderWith } from '../spec/support.js';
import { startApp } from '../support/app.js';
import { careers } from './support.js';

const headOf = ({ text }) => ({
  title: /<title>(.*)<\/title>/.exec(text)[1],
  description: /name="description" content="(.*?)"/.exec(text)?.[1],
});

test('the served page has the title and description that a visitor may read, whoever asks', async () => {
  const { visitor, member } = await careers();
  for (const http of [visitor, member]) {
    expect(headOf(await http.get('/at/acme?x=1'))).toEqual({
      title: 'Jobs at Acme · Careers',
      description: 'Acme is hiring.',
    });
    expect(headOf(await http.get('/at/acme/J-1'))).toEqual({
      title: 'Baker · Careers',
      description: 'Baker',
    });
    for (const path of ['/at/acme/J-2', '/at/acme/dates', '/_/inbox'])
      expect(headOf(await http.get(path)), path).toEqual({
        title: 'Careers',
        description: undefined,
      });
  }
});

test("people's text stays text in it", async () => {
  const { site, visitor, baker } = await careers();
  await site.system.update('Job', baker.id, { title: '</title><script>"$&\'' });
  const { text } = await visitor.get('/at/acme/J-1');
  expect(text.match(/<script/g)).toHaveLength(1);
  expect(headOf({ text }).description).toBe("&#60;/title&#62;&#60;script&#62;&#34;$&#38;'");
});

test('only a screen with `embed` may be framed, and only by its origins', async () => {
  const { visitor } = await careers();
  const framing = async (path) => {
    const { headers } = await visitor.get(path);
    return [
      /frame-ancestors (.*)/.exec(headers.get('content-security-policy'))[1],
      headers.get('x-frame-options'),
    ];
  };
  expect(await framing('/at/acme')).toEqual(['https://www.example.com', null]);
  expect(await framing('/at/acme/about')).toEqual(["'none'", 'DENY']);
  expect(await framing('/_/sign-in')).toEqual(["'none'", 'DENY']);
});

test('a logo is served and can run no script, and no other file is', async () => {
  const folder = folderWith({ 'art/our logo.svg': '<svg/>', 'other.svg': '<svg/>' });
  const site = await startApp('purpose:\n  logo: art/our logo.svg\n', undefined, { folder });
  const visitor = await site.http();
  const { text, headers } = await visitor.get('/_/logos/art/our%20logo.svg');
  expect([text, headers.get('content-type')]).toEqual(['<svg/>', 'image/svg+xml']);
  expect(headers.get('content-security-policy')).toContain('sandbox');
  expect((await visitor.get('/_/logos/other.svg')).status).toBe(404);
});

test("with `times: viewer`, a title names its zone unless it is in the reader's", async () => {
  const site = await startApp(`
purpose: { locale: en-GB, timezone: Europe/Berlin, times: viewer }
entities: { Slot: { title: "{{ record.at }}", fields: { at: datetime } } }
roles: { public: { grants: [{ entity: Slot, can: [read] }] } }`);
  const { id } = await site.system.create('Slot', { at: '2027-01-03T17:00:00Z' });
  const titleIn = async (zone) => {
    const http = await site.http(undefined, zone ? { 'ninefold-zone': zone } : {});
    return (await http.get(`/api/records/Slot/${id}`)).body._title;
  };
  expect(await titleIn()).toBe('3 Jan 2027, 18:00 CET');
  expect(await titleIn('Nowhere/Known')).toBe('3 Jan 2027, 18:00 CET');
  expect(await titleIn('Europe/Paris')).toBe('3 Jan 2027, 18:00');
  expect(await titleIn('Europe/London')).toBe('3 Jan 2027, 17:00 GMT');
});
