import { type Client, type EndpointFunction, Refusal } from 'ninefold';
import {
  articleOf,
  commentOf,
  everyRecord,
  named,
  pageOf,
  profileOf,
  quoted,
  userOf,
} from './api-shapes.ts';

// RealWorld's API. It reads and writes as whoever sends the request, so app.yaml decides what is allowed.

type Context = Parameters<EndpointFunction>[1];

interface Call {
  client: Client;
  /** The values of the route's parameters. */
  args: string[];
  query: URLSearchParams;
  // biome-ignore lint/suspicious/noExplicitAny: the specification checks whatever is sent
  body: any;
  token: string;
  context: Context;
}

const article = (client: Client, slug = '') =>
  named(client, 'Article', `record.slug == ${quoted(slug)}`);
const person = (client: Client, name = '') =>
  named(client, 'User', `record.username.lower() == ${quoted(name)}.lower()`);
const signedIn = ({ context, token }: Call) => context.accounts.as(token);
const shownArticle = async (client: Client, id: string) => ({
  article: await articleOf(client, await client.get('Article', id)),
});

/** Tags are given by name, and one that is new is added. */
async function tagsNamed(client: Client, names: unknown): Promise<string[] | undefined> {
  if (names === undefined || names === null) return undefined;
  const ids = new Set<string>();
  for (const name of [names].flat().map(String)) {
    const { items } = await client.list('Tag', {
      where: `record.name.lower() == ${quoted(name.trim())}.lower()`,
    });
    ids.add((items[0] ?? (await client.create('Tag', { name: name.trim() }))).id);
  }
  return [...ids];
}

async function saveArticle(call: Call, slug?: string) {
  const client = await signedIn(call);
  const { title, description, body, tagList } = call.body.article ?? {};
  const { id } = await call.context.transaction(async () => {
    const values = { title, description, body, tags: await tagsNamed(client, tagList) };
    return slug
      ? client.update('Article', (await article(client, slug)).id, values)
      : client.create('Article', values);
  });
  return shownArticle(client, id);
}

/** Following and favoriting may be repeated. */
const follow = (isWanted: boolean) => async (call: Call) => {
  const client = await signedIn(call);
  await call.context.transaction(async () => {
    const author = await person(client, call.args[0]);
    const [existing] = author.followers ?? [];
    if (isWanted && !existing) await client.create('Follow', { author: author.id });
    if (!isWanted && existing) await client.delete('Follow', existing.id);
  });
  return { profile: profileOf(await person(client, call.args[0])) };
};

const favorite = (isWanted: boolean) => async (call: Call) => {
  const client = await signedIn(call);
  const { id } = await article(client, call.args[0]);
  await call.context.transaction(async () => {
    const where = `record.article.id == '${id}' && record.reader == user`;
    const [existing] = (await client.list('Favorite', { where })).items;
    if (isWanted && !existing) await client.create('Favorite', { article: id });
    if (!isWanted && existing) await client.delete('Favorite', existing.id);
  });
  return shownArticle(client, id);
};

const FILTERS: Record<string, (text: string) => string> = {
  tag: (name) => `record.tags.exists(t, t.name.lower() == ${name}.lower())`,
  author: (name) => `record.author.username.lower() == ${name}.lower()`,
  favorited: (name) => `record.favorites.exists(f, f.reader.username.lower() == ${name}.lower())`,
};

/** The first that fits a request takes it. `*` stands for one part of the path. */
const ROUTES: Record<string, (call: Call) => Promise<object | undefined>> = {
  async 'POST users'({ body: { user: { username, email, password } = {} }, context }) {
    const added = await context.accounts.add({
      name: username,
      email,
      password,
      values: { username },
    });
    return userOf(context, added.token);
  },
  async 'POST users/login'({ body: { user: { email, password } = {} }, context }) {
    return userOf(context, (await context.accounts.signIn({ email, password })).token);
  },
  'GET user': ({ context, token }) => userOf(context, token),
  async 'PUT user'(call) {
    const { context, token, body } = call;
    const { username, bio, image, email, password } = body.user ?? {};
    const client = await signedIn(call);
    const changed = await context.transaction(async () => {
      await client.update('User', client.person.id, { username, bio, image });
      return context.accounts.change(token, { email, password: password || undefined });
    });
    return userOf(context, changed.token);
  },
  'GET profiles/*': async ({ client, args }) => ({
    profile: profileOf(await person(client, args[0])),
  }),
  'POST profiles/*/follow': follow(true),
  'DELETE profiles/*/follow': follow(false),
  'GET articles'({ client, query }) {
    const conditions = Object.entries(FILTERS).flatMap(([key, condition]) =>
      query.get(key) ? condition(quoted(query.get(key))) : [],
    );
    return pageOf(client, conditions.join(' && '), query);
  },
  'GET articles/feed': async (call) =>
    pageOf(await signedIn(call), 'record.author.followers.size() > 0', call.query),
  'POST articles': (call) => saveArticle(call),
  'GET articles/*': async ({ client, args }) => ({
    article: await articleOf(client, await article(client, args[0])),
  }),
  'PUT articles/*': (call) => saveArticle(call, call.args[0]),
  async 'DELETE articles/*'(call) {
    const client = await signedIn(call);
    return void (await client.delete('Article', (await article(client, call.args[0])).id));
  },
  'POST articles/*/favorite': favorite(true),
  'DELETE articles/*/favorite': favorite(false),
  async 'GET articles/*/comments'({ client, args }) {
    const where = `record.article.id == '${(await article(client, args[0])).id}'`;
    const { items } = await everyRecord(client, 'Comment', where);
    return { comments: await Promise.all(items.map((comment) => commentOf(client, comment))) };
  },
  async 'POST articles/*/comments'(call) {
    const client = await signedIn(call);
    const values = {
      article: (await article(client, call.args[0])).id,
      body: call.body.comment?.body,
    };
    const { id } = await client.create('Comment', values);
    return { comment: await commentOf(client, await client.get('Comment', id)) };
  },
  async 'DELETE articles/*/comments/*'(call) {
    const client = await signedIn(call);
    const [slug, number] = call.args.map(quoted);
    const { id } = await named(
      client,
      'Comment',
      `record.article.slug == ${slug} && record.number == ${number}`,
    );
    return void (await client.delete('Comment', id));
  },
  async 'GET tags'({ client }) {
    const { items } = await client.list('Tag', { where: 'record.uses > 0', sort: '-uses,name' });
    return { tags: items.map(({ name }) => name) };
  },
};

const CREATING = ['POST users', 'POST articles'];

/** Its clients run on other origins. They send a token and no cookie, so any origin may ask. */
const headers = {
  'access-control-allow-origin': '*',
  'access-control-allow-headers': 'authorization, content-type',
  'access-control-allow-methods': 'GET, POST, PUT, DELETE',
};

const refused = (status: number, messages: string[]) =>
  Response.json({ errors: { body: messages } }, { status, headers });

const serve: EndpointFunction = async (request, context) => {
  if (request.method === 'OPTIONS') return new Response(null, { status: 204, headers });
  const asked = `${request.method} ${context.params['*']}`;
  const [match] = Object.entries(ROUTES).flatMap(([route, handle]) => {
    const found = new RegExp(`^${route.replaceAll('*', '([^/]+)')}/?$`).exec(asked);
    return found ? { route, handle, args: found.slice(1) } : [];
  });
  if (!match) return refused(404, ['There is no such route.']);
  try {
    const token = request.headers.get('authorization')?.replace(/^Token /i, '') ?? '';
    const client = token ? await context.accounts.as(token) : context.caller;
    const body = JSON.parse((await request.text()) || '{}') ?? {};
    const { searchParams: query } = new URL(request.url);
    const result = await match.handle({ client, args: match.args, query, body, token, context });
    if (!result) return new Response(null, { status: 204, headers });
    return Response.json(result, { status: CREATING.includes(match.route) ? 201 : 200, headers });
  } catch (error) {
    if (error instanceof SyntaxError) return refused(422, ['The body is not JSON.']);
    if (!(error instanceof Refusal)) throw error;
    const messages = error.errors.map(({ message }) => message);
    return refused(
      [400, 409].includes(error.status) ? 422 : error.status,
      messages.length > 0 ? messages : [error.message],
    );
  }
};

export default serve;
