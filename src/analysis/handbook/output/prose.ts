import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown, gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import { gfm } from 'micromark-extension-gfm';

const INLINE_HOLDERS = /^(paragraph|heading|emphasis|strong|delete|link|linkReference|tableCell)$/;

/** A page, an email or a relative address. */
const isHarmless = (url: string) => /^(https?:|mailto:|[^:]*(?:[/?#]|$))/i.test(url.trim());

function harmless(node: Nodes, parent: Nodes['type']): Nodes[] {
  const text = (value?: string | null) => ({ type: 'text', value: value ?? '' }) as const;
  switch (node.type) {
    case 'html': {
      const shown = text(node.value);
      return [INLINE_HOLDERS.test(parent) ? shown : { type: 'paragraph', children: [shown] }];
    }
    // An image would be fetched from elsewhere, so it becomes a link.
    case 'image':
      if (parent.startsWith('link')) return [text(node.alt)];
      return harmless(
        { type: 'link', url: node.url, children: [text(node.alt || node.url)] },
        parent,
      );
    case 'imageReference':
      return [text(node.alt)];
    case 'definition':
      return isHarmless(node.url) ? [node] : [];
  }
  if (!('children' in node)) return [node];
  const children = node.children.flatMap((child) => harmless(child, node.type));
  if (node.type === 'link' && !isHarmless(node.url)) return children;
  // The first two levels are the handbook's own.
  const depth = node.type === 'heading' && { depth: Math.max(node.depth, 3) };
  return [{ ...node, ...depth, children } as Nodes];
}

/** An author's Markdown, in which HTML is the text that it is and links only open pages or mail. */
export function proseNodes(markdown: string): RootContent[] {
  const root = fromMarkdown(markdown, {
    extensions: [gfm()],
    mdastExtensions: [gfmFromMarkdown()],
  });
  return root.children.flatMap((node) => harmless(node, 'root')) as RootContent[];
}

export function markdownOf(children: RootContent[]): string {
  const extensions = [gfmToMarkdown({ tablePipeAlign: false })];
  return toMarkdown({ type: 'root', children }, { bullet: '-', extensions });
}
