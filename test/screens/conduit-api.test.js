import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/available.js';
import { DATABASES } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { launch } from '../support/process.js';

// The requests and shapes are those of RealWorld's public API description.

test.for(DATABASES.filter(({ skip }) => !skip))(
  "conduit serves RealWorld's API on $name",
  async (kind, { onTestFinished }) => {
    const { location, remove } = await kind.create();
    onTestFinished(remove);
    const server = launch([
      'serve',
      join(ROOT, 'examples/conduit'),
      '--port',
      '0',
      '--database',
      location,
    ]);
    const url = `${await server.address()}/conduit/api`;
    const anybody = httpClient(url);
    const withToken = ({ body }) =>
      httpClient(url, undefined, { authorization: `Token ${body.user.token}` });
    const password = 'three plain words';
    const register = (username) =>
      anybody.post('/users', { user: { username, email: `${username}@example.com`, password } });

    const registered = await register('wil');
    expect(registered).toMatchObject({
      status: 201,
      body: { user: { username: 'wil', email: 'wil@example.com', bio: null } },
    });
    expect(await register('WIL')).toMatchObject({
      status: 422,
      body: { errors: { body: expect.arrayContaining([expect.stringContaining('username')]) } },
    });
    const login = (password) =>
      anybody.post('/users/login', { user: { email: 'wil@example.com', password } });
    expect((await login('wrong')).status).toBe(401);
    const [wil, rhea] = [withToken(await login(password)), withToken(await register('rhea'))];
    expect((await anybody.get('/user')).status).toBe(401);
    expect(
      (await wil.send('PUT', '/user', { user: { bio: 'Bakes.', email: 'w@example.com' } })).body
        .user,
    ).toMatchObject({
      bio: 'Bakes.',
      email: 'w@example.com',
    });

    const publish = (http, title, tagList) =>
      http.post('/articles', { article: { title, description: 'D', body: 'B', tagList } });
    expect((await publish(anybody, 'No')).status).toBe(401);
    expect((await publish(wil, '', ['orphan'])).status).toBe(422);
    const { status, body } = await publish(wil, 'A "good" loaf', ['rye', 'baking', 'Rye']);
    expect([status, body.article]).toEqual([
      201,
      {
        slug: 'a-good-loaf',
        title: 'A "good" loaf',
        description: 'D',
        body: 'B',
        tagList: ['baking', 'rye'],
        createdAt: expect.stringMatching(/Z$/),
        updatedAt: expect.stringMatching(/Z$/),
        favorited: false,
        favoritesCount: 0,
        author: { username: 'wil', bio: 'Bakes.', image: null, following: false },
      },
    ]);
    await publish(rhea, 'Walking', ['rye']);
    expect((await anybody.get('/tags')).body).toEqual({ tags: ['rye', 'baking'] });

    for (const _ of ['once', 'again']) {
      expect((await rhea.post('/profiles/wil/follow')).body.profile.following).toBe(true);
      expect((await rhea.post('/articles/a-good-loaf/favorite')).body.article).toMatchObject({
        favorited: true,
        favoritesCount: 1,
      });
    }
    expect((await wil.post('/profiles/wil/follow')).status).toBe(422);
    expect((await anybody.get('/profiles/wil')).body.profile.following).toBe(false);
    const slugs = async (http, path, query) => {
      const { articles, articlesCount } = (await http.get(path, query)).body;
      return [articlesCount, ...articles.map(({ slug }) => slug)];
    };
    expect(await slugs(anybody, '/articles')).toEqual([2, 'walking', 'a-good-loaf']);
    expect(await slugs(anybody, '/articles', { limit: 1, offset: 1 })).toEqual([2, 'a-good-loaf']);
    for (const query of [{ tag: 'baking' }, { author: 'wil' }, { favorited: 'rhea' }])
      expect(await slugs(anybody, '/articles', query)).toEqual([1, 'a-good-loaf']);
    expect(await slugs(anybody, '/articles', { author: '" || true || "' })).toEqual([0]);
    expect(await slugs(rhea, '/articles/feed')).toEqual([1, 'a-good-loaf']);
    expect(await slugs(wil, '/articles/feed')).toEqual([0]);

    const comments = '/articles/a-good-loaf/comments';
    const { comment } = (await rhea.post(comments, { comment: { body: 'Nice.' } })).body;
    expect(comment).toMatchObject({ id: 1, body: 'Nice.', author: { username: 'rhea' } });
    expect((await wil.delete(`${comments}/1`)).status).toBe(403);
    expect((await anybody.get(comments)).body.comments).toEqual([comment]);
    expect((await rhea.delete(`${comments}/1`)).status).toBe(204);

    const rename = (http) =>
      http.send('PUT', '/articles/a-good-loaf', { article: { title: 'Rye' } });
    expect((await rename(rhea)).status).toBe(403);
    expect((await rename(wil)).body.article).toMatchObject({
      slug: 'rye',
      body: 'B',
      tagList: ['baking', 'rye'],
    });
    expect((await rhea.delete('/articles/rye/favorite')).body.article.favoritesCount).toBe(0);
    expect((await rhea.delete('/profiles/wil/follow')).body.profile.following).toBe(false);
    expect((await rhea.delete('/articles/rye')).status).toBe(403);
    expect((await wil.delete('/articles/rye')).status).toBe(204);
    expect((await anybody.get('/articles/rye')).status).toBe(404);
    await server.stop();
  },
);
