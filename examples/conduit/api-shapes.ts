import { type Client, type EndpointFunction, type RecordOf, Refusal } from 'ninefold';

// Records as RealWorld's API shows them.

export const quoted = (text: unknown) => JSON.stringify(text);

export async function named<Name extends 'Article' | 'Comment' | 'User'>(
  client: Client,
  entity: Name,
  where: string,
) {
  const [found] = (await client.list(entity, { where, limit: 1 })).items;
  if (!found) throw new Refusal('NOT_FOUND', `There is no such ${entity.toLowerCase()}.`);
  return found;
}

/** The newest first, until there are `enough`. */
export async function everyRecord<Name extends 'Article' | 'Comment'>(
  client: Client,
  entity: Name,
  where: string,
  enough = Infinity,
) {
  const request = { where, sort: '-createdAt', limit: Math.min(Math.max(enough, 1), 200) };
  let { items, next, count } = await client.list(entity, { ...request, count: true });
  while (next && items.length < enough) {
    const page = await client.list(entity, { ...request, after: next });
    [items, next] = [[...items, ...page.items], page.next];
  }
  return { items, count };
}

export function profileOf({ username, bio, image, followers = [] }: RecordOf<'User'>) {
  // Of an author's followers, each person reads only themselves.
  return { username, bio, image, following: followers.length > 0 };
}

export async function userOf({ accounts }: Parameters<EndpointFunction>[1], token: string) {
  const client = await accounts.as(token);
  const { username, bio, image } = await client.get('User', client.person.id);
  return { user: { email: client.person.email, token, username, bio, image } };
}

export async function articleOf(client: Client, article: RecordOf<'Article'>) {
  const { id, slug, title, description, body, tags, createdAt, updatedAt, favoritesCount } =
    article;
  const own = await client.list('Favorite', {
    where: `record.article.id == '${id}' && record.reader == user`,
  });
  return {
    slug,
    title,
    description,
    body,
    tagList: tags.map((tag) => tag.title).sort(),
    createdAt,
    updatedAt,
    favorited: own.items.length > 0,
    favoritesCount,
    author: profileOf(await client.get('User', article.author.id)),
  };
}

export async function commentOf(client: Client, comment: RecordOf<'Comment'>) {
  const { number, createdAt, updatedAt, body, author } = comment;
  return {
    id: Number(number),
    createdAt,
    updatedAt,
    body,
    author: profileOf(await client.get('User', author.id)),
  };
}

export async function pageOf(client: Client, where: string, query: URLSearchParams) {
  const whole = (key: string, usual: number) =>
    /^\d+$/.test(query.get(key) ?? '') ? Number(query.get(key)) : usual;
  const [offset, limit] = [whole('offset', 0), Math.min(whole('limit', 20), 100)];
  const { items, count } = await everyRecord(client, 'Article', where, offset + limit);
  const articles = await Promise.all(
    items.slice(offset, offset + limit).map((it) => articleOf(client, it)),
  );
  return { articles, articlesCount: count };
}
