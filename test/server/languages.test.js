import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENGLISH, LANGUAGES } from '../../src/core/messages/catalogue.ts';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const FOLDER = 'src/core/messages';

test('each language is one folder with all the files, and is in the catalogue', () => {
  const folders = readdirSync(FOLDER).filter((name) => !name.endsWith('.ts'));
  expect(folders).toEqual(LANGUAGES.map(({ language }) => language).sort());
  for (const folder of folders)
    expect(readdirSync(`${FOLDER}/${folder}`)).toEqual(readdirSync(`${FOLDER}/en`));
});

test.for(LANGUAGES)(
  'every part of $language names that language',
  async ({ language, handbook }) => {
    const { browser } = await import(`../../src/core/messages/${language}/browser.ts`);
    expect([handbook.language, browser(String).language]).toEqual([language, language]);
  },
);

test.for(LANGUAGES.filter((messages) => messages !== ENGLISH))(
  'in $language, no refusal is left in English or loses a parameter',
  (messages) => {
    const refusals = Object.entries(ENGLISH).filter(
      ([name]) => !['labels', 'handbook', 'mail', 'language'].includes(name),
    );
    expect(refusals.flatMap(([name, english]) => faultsIn(name, english, messages[name]))).toEqual(
      [],
    );
  },
);

function faultsIn(path, english, translated) {
  if (typeof english === 'object')
    return Object.keys(english).flatMap((key) =>
      faultsIn(`${path}.${key}`, english[key], translated[key]),
    );
  const count = typeof english === 'function' ? english.length : 0;
  const parameters = Array.from({ length: count }, (_, index) => `#${index}#`);
  const worded = (entry) =>
    typeof entry === 'string' ? entry : entry(...parameters.map(asTextOrList));
  const [own, original] = [worded(translated), worded(english)];
  const lacks = (parameter) => original.includes(parameter) && !own.includes(parameter);
  const isEnglish = own === original && /[a-z]{2}/.test(own);
  return isEnglish || parameters.some(lacks) ? [path] : [];
}

const asTextOrList = (text) => Object.assign(Object(text), { join: () => text });

const GERMAN = `
purpose: { locale: de-AT }
entities:
  Antrag:
    fields:
      betreff: { type: text, required: true, unique: true }
      menge: { type: integer, min: 1 }
      eilig: boolean
calls:
  melden:
    on: [Antrag.create]
    notify: { to: =user, subject: "Eilig: {{ record.eilig }}" }
roles:
  amt:
    grants: [{ entity: Antrag, can: [read, create, import] }]
`;

onEachDatabase((database) => {
  test('a German application refuses, imports and notifies in German, under the same codes', async () => {
    const site = await startApp(GERMAN, database);
    const anna = await site.person('Anna', ['amt']);
    const http = await site.http(anna);
    const said = ({ body }) => `${body.code} ${body.detail}`;
    const create = (values) => http.post('/api/records/Antrag', values);

    expect(said(await create({ menge: 0 }))).toBe(
      'INVALID Betreff muss angegeben werden. Menge muss mindestens 1 sein.',
    );
    const { id } = (await create({ betreff: 'A' })).body;
    expect(said(await create({ betreff: 'A' }))).toBe(
      'DUPLICATE Ein anderer Datensatz (Antrag) hat bei „Betreff“ denselben Wert.',
    );
    await expect(anna.delete('Antrag', id)).rejects.toThrow(
      'Für „Löschen“ (Antrag) fehlt Ihnen die Berechtigung.',
    );
    await expect(site.system.create('User', { name: 'Bo', email: 'bo' })).rejects.toThrow(
      'E-Mail muss eine E-Mail-Adresse sein.',
    );
    expect(said(await http.get('/api/nichts'))).toBe(
      'NOT_FOUND Unter dieser Adresse gibt es nichts.',
    );
    expect((await http.get('/api/inbox')).body.items).toMatchObject([{ subject: 'Eilig: nein' }]);

    // The database itself enforces this limit.
    const where =
      'dates(date(record.createdAt), addDays(today, 36000)).exists(d, weekday(d) == 9 || year(d) == 1)';
    expect(said(await http.get('/api/records/Antrag', { where }))).toMatch(
      /^TOO_LARGE Dieser Filter/,
    );

    const response = await fetch(`${http.url}/api/import/Antrag?name=a.csv`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${await issueToken(site.app, anna.id)}`,
        'content-type': 'application/octet-stream',
      },
      body: 'Betreff;Menge\nB;viele\n',
    });
    expect(await response.text()).toContain('Menge muss eine ganze Zahl sein, nicht');
  });
});
