import type { Paragraph, PhrasingContent, RootContent, TableCell, Text } from 'mdast';
import type { Block, Handbook } from '../../../core/api/handbook.ts';
import { markdownOf, proseNodes } from './prose.ts';

// The text is built as a tree, so that the library escapes whatever an author wrote.

const text = (value: string): Text => ({ type: 'text', value: value.replace(/\s+/g, ' ').trim() });
const paragraph = (value: string): Paragraph => ({ type: 'paragraph', children: [text(value)] });
const heading = (depth: 1 | 2 | 3, value: string): RootContent => ({
  type: 'heading',
  depth,
  children: [text(value)],
});

function cell(lines: string[]): TableCell {
  const children = lines.flatMap((line, index): PhrasingContent[] =>
    index === 0 ? [text(line)] : [{ type: 'html', value: '<br>' }, text(line)],
  );
  return { type: 'tableCell', children };
}

function nodesOf(block: Block): RootContent[] {
  switch (block.kind) {
    case 'heading':
      return [heading(3, block.text)];
    case 'paragraph':
      return [paragraph(block.text)];
    case 'prose':
      return proseNodes(block.markdown);
    case 'numbered': {
      const children = block.items.map((item) => ({
        type: 'listItem' as const,
        children: [paragraph(item)],
      }));
      return [{ type: 'list', ordered: true, spread: false, children }];
    }
    case 'table': {
      const rows = [block.head.map((name) => [name]), ...block.rows];
      const children = rows.map((row) => ({ type: 'tableRow' as const, children: row.map(cell) }));
      return [{ type: 'table', children }];
    }
    case 'diagram': {
      const { name, title, description } = block.diagram;
      const alt = text(`${title}. ${description.join(' ')}`).value;
      return [{ type: 'paragraph', children: [{ type: 'image', url: `${name}.svg`, alt }] }];
    }
  }
}

export function handbookMarkdown({ title, sections }: Handbook): string {
  return markdownOf([
    heading(1, title),
    ...sections.flatMap((section) => [
      heading(2, `${section.number}. ${section.title}`),
      ...section.blocks.flatMap(nodesOf),
    ]),
  ]);
}
