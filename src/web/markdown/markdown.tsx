import { lazy, Suspense } from 'react';

const RenderedMarkdown = lazy(() => import('./rendered-markdown.tsx'));

export function Markdown({ text }: { text: string }) {
  return (
    <div className="prose">
      <Suspense fallback={<p className="pre-wrap">{text}</p>}>
        <RenderedMarkdown text={text} />
      </Suspense>
    </div>
  );
}
