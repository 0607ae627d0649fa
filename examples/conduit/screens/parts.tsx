import {
  fileUrl,
  formatTime,
  Link,
  navigate,
  type RecordOf,
  useList,
  usePerson,
  useRecord,
  useWrites,
} from 'ninefold/react';
import './conduit.css';

type Article = RecordOf<'Article'>;

export const profileAt = (username?: string | null) =>
  `/profile/${encodeURIComponent(username ?? '')}`;
export const articleAt = ({ slug }: Article) => `/article/${encodeURIComponent(slug)}`;

export function Picture({ person }: { person?: RecordOf<'User'> }) {
  if (person?.picture) return <img className="picture" src={fileUrl(person.picture)} alt="" />;
  return <span className="picture" aria-hidden data-initial={person?.username?.[0]} />;
}

export function Byline({ of }: { of: Article | RecordOf<'Comment'> }) {
  const { record: author } = useRecord('User', of.author.id);
  return (
    <div className="byline">
      <Picture person={author} />
      <div>
        <Link href={profileAt(of.author.title)}>{of.author.title}</Link>
        <time dateTime={of.createdAt}>{formatTime(of.createdAt, { dateStyle: 'long' })}</time>
      </div>
    </div>
  );
}

export function Tags({ article }: { article: Article }) {
  return (
    <ul className="tags">
      {article.tags.map(({ id, title }) => (
        <li key={id}>
          <Link href={`/?tag=${encodeURIComponent(title ?? '')}`}>{title}</Link>
        </li>
      ))}
    </ul>
  );
}

const signIn = () => navigate(`/_/sign-in?next=${encodeURIComponent(location.pathname)}`);

export function FavoriteButton({ article }: { article: Article }) {
  const me = usePerson();
  const own = useList(
    'Favorite',
    me && { where: `record.article.id == '${article.id}' && record.reader == user` },
  );
  const [favorite] = own.items;
  const writes = useWrites('Favorite');

  function toggle() {
    if (!me) signIn();
    else if (!writes.busy && !own.loading)
      favorite ? writes.delete(favorite) : writes.create({ article });
  }

  return (
    <button type="button" className="toggle" aria-pressed={Boolean(favorite)} onClick={toggle}>
      <span aria-hidden>♥</span> <span className="visually-hidden">Favorite {article.title}:</span>{' '}
      {article.favoritesCount}
    </button>
  );
}

export function FollowButton({ id }: { id: string }) {
  const me = usePerson();
  const { record: author } = useRecord('User', id);
  // Of an author's followers, each person reads only themselves.
  const [follow] = author?.followers ?? [];
  const writes = useWrites('Follow');
  if (!author || me?.id === id) return null;

  function toggle() {
    if (!me) signIn();
    else if (!writes.busy) follow ? writes.delete(follow) : writes.create({ author: id });
  }

  return (
    <button type="button" className="toggle" aria-pressed={Boolean(follow)} onClick={toggle}>
      <span aria-hidden>{follow ? '✓' : '+'}</span> Follow {author.username}
    </button>
  );
}

export function Tabs({ tabs, current }: { tabs: Record<string, string>; current: string }) {
  return (
    <nav className="tabs" aria-label="Lists">
      {Object.entries(tabs).map(([title, href]) => (
        <Link key={href} href={href} aria-current={title === current ? 'page' : undefined}>
          {title}
        </Link>
      ))}
    </nav>
  );
}

export function Feed({ where }: { where?: string }) {
  const { items, loading, error, hasMore, more } = useList('Article', {
    where,
    sort: '-createdAt',
    limit: 10,
  });
  return (
    <>
      {error && <p role="alert">{error.message}</p>}
      {!loading && items.length === 0 && <p className="preview">No articles are here yet.</p>}
      {items.map((article) => (
        <article key={article.id} className="preview">
          <header>
            <Byline of={article} />
            <FavoriteButton article={article} />
          </header>
          <h2 dir="auto">
            <Link href={articleAt(article)}>{article.title}</Link>
          </h2>
          <p dir="auto">{article.description}</p>
          <Tags article={article} />
        </article>
      ))}
      {hasMore && (
        <button type="button" className="toggle" onClick={more}>
          Older articles
        </button>
      )}
    </>
  );
}
