import { expect, test } from 'vitest';
import { contextOf, entityNamed } from '../../src/engine/context.ts';
import { readAvailableActions } from '../../src/engine/guidance/available-actions.ts';
import { describeEntities } from '../../src/engine/guidance/describe.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, httpReceiver } from '../support/receivers.js';

const DAY = 86_400_000;

const ARTICLES = `
entities:
  User:
    fields: { follows: { type: refs, to: User, readonly: true } }
  Article:
    fields:
      title: text
      secret: text
      likes: { type: integer, default: 0, readonly: true }
      popular: { type: boolean, readonly: true }
      stale: { type: boolean, readonly: true }
      shared: { type: boolean, readonly: true }
  Task:
    fields: { title: text }
lifecycles:
  User:
    transitions:
      follow: { when: record != user, set: { follows: "=record.follows + [user]" } }
  Article:
    transitions:
      like:
        when: record.likes < 3
        confirm: "Like {{ record.title }} ({{ record.secret }}) as {{ user.name }}? {{ nonsense }}"
        set: { likes: =record.likes + 1 }
      promote: { auto: true, when: "record.likes >= 2 && !record.popular", set: { popular: true } }
      age: { after: 2d, set: { stale: true } }
      share: {}
      noteShared: { set: { shared: true } }
  Task:
    initial: open
    states: { open: {}, doing: {}, dropped: { final: true } }
    transitions:
      start: { from: open, to: doing }
      drop: { to: dropped }
roles:
  reader:
    grants:
      - { entity: Article, can: [read, like, share], except: [secret] }
      - { entity: User, can: [read, follow] }
calls:
  share:
    on: Article.share
    http: { url: "{{ env.FEED }}/posts" }
    success: { do: noteShared }
`;

onEachDatabase((database) => {
  async function start(options = { now: '2026-03-02T09:00:00Z' }) {
    const site = await startApp(ARTICLES, database, options);
    const article = await site.system.create('Article', { title: 'Tea', secret: 'hush' });
    return { site, article, reader: await site.person('Rae', ['reader']) };
  }

  test('an entity without states has transitions by hand, automatic and timed', async () => {
    const { site, article, reader } = await start();
    const like = () => reader.do('Article', article.id, 'like');
    expect(await like()).not.toHaveProperty('state');
    expect(await like()).toMatchObject({ likes: 2, popular: true, _can: ['like', 'share'] });
    const likeable = () => reader.list('Article', { where: "can('like')", sort: 'createdAt' });
    expect((await likeable()).items).toHaveLength(1);
    await like();
    await site.refuses('WRONG_STATE', like);
    expect((await likeable()).items).toEqual([]);
    await site.wait(2 * DAY - 1);
    expect((await reader.get('Article', article.id)).stale).toBe(false);
    await site.wait(9 * DAY);
    const { items } = await reader.history('Article', article.id);
    expect(items.filter(({ action }) => action === 'age')).toHaveLength(1);
  });

  test('a reply reaches a record without states', async () => {
    const receiver = await httpReceiver();
    const { site, article, reader } = await start({ env: { FEED: receiver.url } });
    await site.serve();
    await reader.do('Article', article.id, 'share');
    await eventually(async () =>
      expect((await reader.get('Article', article.id)).shared).toBe(true),
    );
  });

  test('User can have transitions', async () => {
    const { site, reader } = await start();
    const author = await site.person('Abe');
    expect((await reader.do('User', author.id, 'follow')).follows).toMatchObject([
      { id: reader.id },
    ]);
    await site.refuses('WRONG_STATE', () => reader.do('User', reader.id, 'follow'));
  });

  test('without `from`, a transition leaves every state that is not final', async () => {
    const { site } = await start();
    const { system } = site;
    const [open, doing] = [await system.create('Task', {}), await system.create('Task', {})];
    await system.do('Task', doing.id, 'start');
    for (const { id } of [open, doing])
      expect((await system.do('Task', id, 'drop')).state).toBe('dropped');
    await site.refuses('WRONG_STATE', () => system.do('Task', open.id, 'drop'));
  });

  test('a question shows values as its viewer may read them', async () => {
    const { site, article, reader } = await start();
    const { app } = site;
    const questionFor = async (context) =>
      (await readAvailableActions(context, entityNamed(app, 'Article'), article.id)).transitions[0]
        .confirm;
    expect(await questionFor(reader.context())).toBe('Like Tea () as Rae? {{ nonsense }}');
    expect(await questionFor(contextOf(app, 'system'))).toContain('(hush)');
    const view = describeEntities(app.model, reader.actor).find(({ name }) => name === 'Article');
    expect(view.transitions[0].confirm).toBe('Like … (…) as …? {{ nonsense }}');
  });
});
