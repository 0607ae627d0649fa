import { type ScreenProps, useSearchParams } from 'ninefold/react';
import { Feed, FollowButton, Picture, profileAt, Tabs } from './parts.tsx';

export default function Profile({ params: { author } }: ScreenProps<{ author: 'User' }>) {
  const showsFavorites = useSearchParams().has('favorites');
  const here = profileAt(author.username);
  return (
    <div className="conduit">
      <header className="banner profile">
        <Picture person={author} />
        <h1>{author.username}</h1>
        <p dir="auto">{author.bio}</p>
        <FollowButton id={author.id} />
      </header>
      <div className="column">
        <Tabs
          tabs={{ Articles: here, Favorites: `${here}?favorites` }}
          current={showsFavorites ? 'Favorites' : 'Articles'}
        />
        <Feed
          where={
            showsFavorites
              ? `record.favorites.exists(f, f.reader.id == '${author.id}')`
              : `record.author.id == '${author.id}'`
          }
        />
      </div>
    </div>
  );
}
