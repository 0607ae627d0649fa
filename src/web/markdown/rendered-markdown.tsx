import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkBreaks from 'remark-breaks';
import remarkGfm from 'remark-gfm';
import { Link } from 'wouter';
import { safeHref } from './links.ts';

function Anchor({ href, children }: { href?: string; children?: ReactNode }) {
  if (href?.startsWith('mention:')) return <span className="mention">{children}</span>;
  const safe = safeHref(href);
  if (!safe) return children;
  if (/^\/(?![/\\]|api\/)/.test(safe)) return <Link href={safe}>{children}</Link>;
  return (
    <a href={safe} target={safe.startsWith('#') ? undefined : '_blank'} rel="noopener noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: Anchor,
  // An image would tell another origin who is reading, so it becomes a link.
  img: ({ src, alt }) => <Anchor href={src}>{alt || src}</Anchor>,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  h1: 'h2',
};

/** Raw HTML is shown as the text it is. Addresses are judged by `Anchor`. */
export default function RenderedMarkdown({ text }: { text: string }) {
  return (
    <ReactMarkdown
      remarkPlugins={[remarkGfm, remarkBreaks]}
      components={COMPONENTS}
      urlTransform={(address) => address}
    >
      {text.replace(/@\[((?:\\.|[^\]\\])+)\]\(user:[^)\s]+\)/g, '[@$1](mention:)')}
    </ReactMarkdown>
  );
}
