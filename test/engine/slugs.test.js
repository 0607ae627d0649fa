import { expect, test } from 'vitest';
import { Live } from '../migration/support.js';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SLUG = 'slug: { type: text, unique: true, max: 12, default: =slug(record.title) }';

const BLOG = `
entities:
  Org: { fields: { name: text } }
  Page:
    within: org
    fields:
      org: { type: ref, to: Org, required: true }
      title: text
      ${SLUG}
  Post:
    fields:
      title: text
      ${SLUG}
      path: { type: text, compute: "'/' + record.slug" }
      parts:
        type: lines
        fields: { title: text, anchor: { type: text, unique: true, default: =slug(line.title) } }
`;

onEachDatabase((database) => {
  test('a unique slug that is taken gets the next number', async () => {
    const site = await startApp(BLOG, database);
    const { system } = site;
    const slugOf = async (title) => (await system.create('Post', { title })).slug;
    expect([await slugOf('Café!'), await slugOf('cafe')]).toEqual(['cafe', 'cafe-2']);
    const third = await system.create('Post', { title: 'CAFE' });
    expect(third).toMatchObject({ slug: 'cafe-3', path: '/cafe-3' });
    expect((await system.update('Post', third.id, { title: 'Tea' })).slug).toBe('cafe-3');
    await site.refuses('DUPLICATE', () => system.create('Post', { slug: 'cafe' }));
    expect([await slugOf('?'), await slugOf('!')]).toEqual([null, null]);
    expect([await slugOf('Very long it'), await slugOf('Very long it')]).toEqual([
      'very-long-it',
      'very-long-2',
    ]);

    const racing = await Promise.all(['a', 'A', 'à', 'á', 'â'].map(slugOf));
    expect(racing.sort()).toEqual(['a', 'a-2', 'a-3', 'a-4', 'a-5']);
    for (let number = 6; number <= 36; number++) expect(await slugOf('a')).toBe(`a-${number}`);

    const { parts } = await system.create('Post', { parts: [{ title: 'End' }, { title: 'end' }] });
    expect(parts.map(({ anchor }) => anchor)).toEqual(['end', 'end-2']);

    const [org, other] = [await system.create('Org', {}), await system.create('Org', {})];
    const slugs = [];
    for (const within of [org, other, org])
      slugs.push((await system.create('Page', { org: within, title: 'Home' })).slug);
    expect(slugs).toEqual(['home', 'home', 'home-2']);
  });

  test('a migration that adds one numbers the records that share a title', async () => {
    const posts = (more) => `entities:\n  Post: { fields: { title: text, ${more} } }`;
    const live = await Live.start(database, posts(''));
    for (const title of ['Tea', 'Milk', 'tea']) await live.system.create('Post', { title });
    await live.change(posts(SLUG));
    expect(await live.column('Post', 'slug')).toEqual(['tea', 'milk', 'tea-2']);
  });
});
