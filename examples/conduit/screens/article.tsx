import {
  Form,
  Link,
  navigate,
  type RecordOf,
  type ScreenProps,
  useList,
  usePerson,
  useWrites,
  Value,
} from 'ninefold/react';
import { useState } from 'react';
import { Byline, FavoriteButton, FollowButton, Tags } from './parts.tsx';

function Comments({ article }: { article: RecordOf<'Article'> }) {
  const me = usePerson();
  const comments = useList('Comment', {
    where: `record.article.id == '${article.id}'`,
    sort: '-createdAt',
  });
  const writes = useWrites('Comment');
  // A new key gives an empty form for the next comment.
  const [posted, setPosted] = useState(0);
  return (
    <section className="comments" aria-label="Comments">
      {me ? (
        <Form
          key={posted}
          entity="Comment"
          fields={['body']}
          values={{ article }}
          submitLabel="Post comment"
          onSaved={() => setPosted(posted + 1)}
        />
      ) : (
        <Link href={`/_/sign-in?next=${encodeURIComponent(location.pathname)}`}>
          Sign in to comment
        </Link>
      )}
      {comments.items.map((comment) => (
        <article key={comment.id} className="comment">
          <Value entity="Comment" record={comment} field="body" />
          <footer>
            <Byline of={comment} />
            {comment._can.includes('delete') && (
              <button type="button" className="toggle" onClick={() => writes.delete(comment)}>
                Delete comment
              </button>
            )}
          </footer>
        </article>
      ))}
      {comments.hasMore && (
        <button type="button" className="toggle" onClick={comments.more}>
          Older comments
        </button>
      )}
    </section>
  );
}

export default function ArticlePage({ params: { article } }: ScreenProps<{ article: 'Article' }>) {
  const writes = useWrites('Article');

  async function remove() {
    if (confirm('Delete this article and its comments?') && (await writes.delete(article)))
      navigate('/');
  }

  return (
    <div className="conduit">
      <header className="banner dark">
        <div className="column">
          <h1>{article.title}</h1>
          <div className="buttons">
            <Byline of={article} />
            <FollowButton id={article.author.id} />
            <FavoriteButton article={article} />
            {article._can.includes('update') && (
              <Link className="toggle" href={`/editor/${encodeURIComponent(article.slug)}`}>
                Edit article
              </Link>
            )}
            {article._can.includes('delete') && (
              <button type="button" className="toggle" onClick={remove}>
                Delete article
              </button>
            )}
          </div>
        </div>
      </header>
      <div className="column">
        <article className="text">
          <Value entity="Article" record={article} field="body" />
          <Tags article={article} />
        </article>
        <Comments article={article} />
      </div>
    </div>
  );
}
