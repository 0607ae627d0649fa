import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import type { Block, Handbook, Section, Table } from '../../../core/api/handbook.ts';
import { messagesFor } from '../../../core/messages/catalogue.ts';
import { element, type Markup } from './markup.ts';
import { markdownOf, proseNodes } from './prose.ts';
import { PAGE_STYLE } from './styles.ts';
import { inlineSvg } from './svg.ts';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const linesOf = (cell: string[]) => cell.map((line) => element('p', {}, line));

function tableOf({ title, head, rows, matrix }: Table): Markup {
  const names = head.map((name) => element('th', { scope: 'col' }, name));
  const body = rows.map(([name = [], ...cells]) =>
    element(
      'tr',
      {},
      element('th', { scope: 'row' }, ...linesOf(name)),
      ...cells.map((cell, at) => element('td', { 'data-label': head[at + 1] }, ...linesOf(cell))),
    ),
  );
  return element(
    'div',
    matrix ? { class: 'matrix', tabindex: 0 } : { class: 'listing' },
    element(
      'table',
      { 'aria-label': title },
      element('thead', {}, element('tr', {}, ...names)),
      element('tbody', {}, ...body),
    ),
  );
}

function markupOf(block: Block): Markup {
  switch (block.kind) {
    case 'heading':
      return element('h3', {}, block.text);
    case 'paragraph':
      return element('p', {}, block.text);
    case 'prose': {
      const options = { extensions: [gfm()], htmlExtensions: [gfmHtml()] };
      return { markup: micromark(markdownOf(proseNodes(block.markdown)), options) };
    }
    case 'numbered':
      return element('ol', {}, ...block.items.map((item) => element('li', {}, item)));
    case 'table':
      return tableOf(block);
    case 'diagram': {
      const frame = { tabindex: 0, 'aria-label': block.diagram.title };
      return element('figure', frame, inlineSvg(block.diagram));
    }
  }
}

function sectionOf({ number, title, blocks }: Section): Markup {
  const heading = element('h2', {}, `${number}. ${title}`);
  return element('section', { id: `point-${number}` }, heading, ...blocks.map(markupOf));
}

/** One page that loads nothing and runs nothing. */
export function handbookHtml({ title, language, sections }: Handbook): string {
  const contents = sections.map(({ number, title }) =>
    element('li', {}, element('a', { href: `#point-${number}` }, title)),
  );
  const main = element(
    'main',
    {},
    element('h1', {}, title),
    element(
      'nav',
      { 'aria-label': messagesFor(language).handbook.contents },
      element('ol', {}, ...contents),
    ),
    ...sections.map(sectionOf),
  );
  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${element('title', {}, title).markup}
<style>${PAGE_STYLE}</style>
${main.markup}
</html>`;
}
