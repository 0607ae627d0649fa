import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sortKeyOf } from '../../src/core/values/collation.ts';
import { searchTerms } from '../../src/core/values/search-words.ts';
import { entityNamed } from '../../src/engine/context.ts';
import { inWrite, perform } from '../../src/engine/write/write.ts';
import { flushIndex } from '../../src/store/search/indexing.ts';
import { entryOf, tokensOf } from '../../src/store/search/tokens.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const specification = (locale = 'en') => `
purpose: { locale: ${locale} }
entities:
  Thing:
    fields:
      name: text
      phone: text
      code: text
      kind: { type: choice, options: [Druckerpatrone, other] }
roles:
  reader:
    grants: [{ entity: Thing, can: [read], except: [code] }]
`;

const FOUND_BY = {
  '+44 20 7946 0321': ['+442079460321', '79460321', '7946 0321', '020 7946 0321', '0044 20 7946'],
  '+49 (0)30 901820': ['+4930901820', '030901820'],
  '0151/2345678': ['0151 234 5678', '2345678'],
  'HX4471-B bracket': ['4471', 'HX4471B', 'hx-4471-b', 'HX 4471 B', 'bracket b'],
  'GB29 NWBK 6016 1331 9268 19': ['GB29NWBK60161331926819', 'gb29 nwbk'],
  Tintenpatronenhalterungsschraube: ['halterung', 'tintenpatronenhalterungsschraube'],
  "O'Neill": ['oneill', 'O’Neill', 'neill', 'o neill'],
  'Счёт №58': ['58', '№ 58', 'счет №58'],
  'Заказ № 85': ['№85'],
  DSouza: ["D'Souza", 'dʼsouza'],
  'Smith Jones': ['smith-jones'],
  ＡＢＣ１２３: ['abc123', 'ＢＣ１'],
  ｶﾀｶﾅ: ['カタカナ'],
  أحمد: ['احمد'],
  مُحَمَّد: ['محمد', 'محـمد'],
  'غرفة ٧٧٥': ['775', 'غرفه'],
  שָׁלוֹם: ['שלום'],
  서울특별시청: ['시청', '특별', '서울'],
  東京都庁: ['都庁'],
};

async function allNames(client, request) {
  const names = [];
  for (let after; after !== null; ) {
    const page = await client.list('Thing', { ...request, limit: 3, after });
    names.push(...page.items.map(({ name }) => name));
    after = page.next;
  }
  return names;
}

const WORDS = {
  en: ['_x', '10', 'a b', 'ab', 'Bin 2', 'bin 9', 'Bin 10', 'Émile', 'resume', 'résumé', 'Zoe'],
  nb: ['Andersen', 'Zahl', 'Ærø', 'Østby', 'Åberg', 'Aasen'],
  sv: ['Adam', 'Über', 'Zorn', 'Åke', 'Ärla', 'Örn'],
  de: ['Ärger', 'Arzt', 'Muller', 'Müller', 'Mumm', 'Straße', 'Strasser'],
  'de-u-co-phonebk': ['Mudd', 'Müller', 'Muff'],
  es: ['nube', 'ñu', 'oso'],
  cs: ['cukr', 'čaj', 'hrad', 'chata', 'idea'],
  pl: ['lody', 'Łódź', 'zupa', 'źle', 'żaba'],
  tr: ['cuma', 'çay', 'Isparta', 'ışık', 'İpek', 'iz'],
  et: ['suvi', 'šokk', 'zoo', 'tuul', 'õun', 'xerox'],
  hu: ['cukor', 'csak', 'dzéta', 'dzsem', 'oz', 'öt'],
  vi: ['áo', 'ăn', 'ấm', 'ậy', 'du', 'đi'],
  uk: ['гора', 'ґанок', 'ера', 'єнот', 'ирій', 'іній', 'їжак', 'йод', 'Apple'],
};

const anyText = fc.string({
  unit: fc.constantFrom(..."aAåÅäßcChsSzZIıİi09 -_.'é\u0301ΣςйЖ東😀½ﬁ\\%\x02"),
  maxLength: 12,
});

onEachDatabase((kind) => {
  test('a search finds parts of codes, numbers and words, before and after they reach the index', async () => {
    const site = await startApp(specification(), kind);
    for (const name of Object.keys(FOUND_BY)) await site.system.create('Thing', { name });
    for (const _ of ['waiting', 'indexed']) {
      for (const [name, searches] of Object.entries(FOUND_BY))
        for (const q of searches) expect(await allNames(site.system, { q }), q).toEqual([name]);
      // One or two letters find only beginnings, and plain words do not run together.
      for (const q of ['ei', 'thjo', 'tintenpatronenhalterungsmutter'])
        expect(await allNames(site.system, { q }), q).toEqual([]);
      await site.app.database.transaction(flushIndex);
    }
  });

  test('what one large write leaves waiting all reaches the index', async () => {
    const site = await startApp(specification(), kind);
    const entity = entityNamed(site.app, 'Thing');
    await inWrite(site.app, 'system', async (writing) => {
      for (let count = 1000; count < 3500; count++)
        await perform(writing, { action: 'create', entity, values: { name: `part x${count}` } });
    });
    expect((await site.system.list('Thing', { q: 'part', count: true })).count).toBe(2500);
    for (const q of ['x1000', 'x2222', 'x3499'])
      expect(await allNames(site.system, { q })).toEqual([`part ${q}`]);
    if (kind.name === 'SQLite')
      expect(await site.app.database.cells('SELECT 1 FROM nf_search_waiting')).toEqual([]);
  });

  test('a part is found only in what is current and readable', async () => {
    const site = await startApp(specification(), kind);
    const reader = await site.person('Ray', ['reader']);
    const values = { name: 'Anvil', code: 'XK9931', kind: 'Druckerpatrone' };
    const { id } = await site.system.create('Thing', values);
    const finds = async (client, q) => (await allNames(client, { q })).length;
    expect([await finds(site.system, '9931'), await finds(reader, '9931')]).toEqual([1, 0]);
    expect(await finds(reader, 'patrone')).toBe(1);
    await site.app.database.transaction(flushIndex);
    expect([await finds(site.system, '9931'), await finds(reader, '9931')]).toEqual([1, 0]);
    await site.system.update('Thing', id, { name: 'Hammer' });
    expect([await finds(reader, 'nvil'), await finds(reader, 'mmer')]).toEqual([0, 1]);
  });

  test('a cursor fits into an address, even after characters that decompose into many', async () => {
    const site = await startApp(specification(), kind);
    for (const name of ['\ufdfa'.repeat(200), '東']) await site.system.create('Thing', { name });
    const { next } = await site.system.list('Thing', { sort: 'name', limit: 1 });
    expect(next.length).toBeLessThan(8000);
    const { items } = await site.system.list('Thing', { sort: 'name', after: next });
    expect(items).toMatchObject([{ name: '東' }]);
  });

  test.each(Object.entries(WORDS))(
    'text sorts and pages as it does in %s',
    async (locale, words) => {
      expect(words.toSorted(new Intl.Collator(locale, { numeric: true }).compare)).toEqual(words);
      const site = await startApp(specification(locale), kind);
      for (const name of words.toReversed()) await site.system.create('Thing', { name });
      expect(await allNames(site.system, { sort: 'name' })).toEqual(words);
      expect(await allNames(site.system, { sort: '-name' })).toEqual(words.toReversed());
      for (const text of fc.sample(anyText, { seed: 16, numRuns: 60 })) {
        const [[key]] = await site.app.database.cells('SELECT nf_sortKey($1, $2)', [text, locale]);
        expect(key, text).toBe(sortKeyOf(text, locale));
      }
    },
  );
});

test.each([...Object.keys(WORDS), 'da', 'fi', 'is', 'lt', 'hr', 'ro', 'ru', 'el', 'fr'])(
  'keys are in the order of Intl.Collator for %s',
  (locale) => {
    const collator = new Intl.Collator(locale, { numeric: true, sensitivity: 'base' });
    const unit = fc.constantFrom(...'abdehijotuvwyzBZ019 -åäöæøñčšžłçéüþðабйіґяάβ');
    const word = fc.string({ unit, minLength: 1, maxLength: 5 });
    const words = fc.sample(word, { seed: 16, numRuns: 600 }).sort(collator.compare);
    const key = (text) => Buffer.from(sortKeyOf(text, locale));
    const outOfOrder = words.filter(
      (text, at) =>
        at > 0 &&
        collator.compare(words[at - 1], text) < 0 &&
        key(words[at - 1]).compare(key(text)) >= 0,
    );
    expect(outOfOrder).toEqual([]);
  },
);

test('plain text has the same tokens, whether or not it stands beside other text', () => {
  const tokens = (terms) => new Set(tokensOf(entryOf([['A.b', terms]]) ?? '1').split(' '));
  const text = fc.string({
    unit: fc.constantFrom(...'abcXY019 -/'),
    minLength: 1,
    maxLength: 60,
    size: 'max',
  });
  fc.assert(
    fc.property(text, (written) => {
      const terms = searchTerms(`a ${written}`);
      expect(tokens([...terms, ['ж']])).toEqual(tokens(terms).add('A.b:ж'));
    }),
    { seed: 18, numRuns: 500 },
  );
});
