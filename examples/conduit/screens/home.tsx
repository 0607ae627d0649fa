import { Link, useList, usePerson, useSearchParams } from 'ninefold/react';
import { Feed, Tabs } from './parts.tsx';

export default function Home() {
  const [me, query] = [usePerson(), useSearchParams()];
  const tag = query.get('tag');
  const isOwn = me !== null && query.has('following');
  const popular = useList('Tag', { where: 'record.uses > 0', sort: '-uses,name', limit: 20 });
  const tabs = {
    ...(me && { 'Your feed': '/?following' }),
    'Global feed': '/',
    ...(tag && { [`#${tag}`]: `/?${query}` }),
  };
  const byTag = tag ? `record.tags.exists(t, t.name == ${JSON.stringify(tag)})` : undefined;

  return (
    <div className="conduit">
      <header className="banner bright">
        <h1>conduit</h1>
        <p>A place to share your knowledge.</p>
      </header>
      <div className="column with-side">
        <div>
          <Tabs tabs={tabs} current={tag ? `#${tag}` : isOwn ? 'Your feed' : 'Global feed'} />
          <Feed where={isOwn ? 'record.author.followers.size() > 0' : byTag} />
        </div>
        <aside aria-label="Popular tags">
          <h2>Popular tags</h2>
          <ul className="tags">
            {popular.items.map(({ id, name }) => (
              <li key={id}>
                <Link href={`/?tag=${encodeURIComponent(name)}`}>{name}</Link>
              </li>
            ))}
          </ul>
        </aside>
      </div>
    </div>
  );
}
