import { Form, navigate, type RecordOf } from 'ninefold/react';
import { articleAt } from './parts.tsx';

export default function Editor({
  title,
  params,
}: {
  title: string;
  params: { article?: RecordOf<'Article'> };
}) {
  return (
    <div className="conduit">
      <div className="column">
        <h1>{title}</h1>
        {params.article?._can.includes('update') === false && <p>Only its author can change it.</p>}
        <Form
          entity="Article"
          record={params.article}
          fields={['title', 'description', 'body', 'tags']}
          submitLabel="Publish article"
          onSaved={(saved) => navigate('slug' in saved ? articleAt(saved) : '/')}
        />
      </div>
    </div>
  );
}
