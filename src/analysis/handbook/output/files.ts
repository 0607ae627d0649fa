import type { Handbook } from '../../../core/api/handbook.ts';
import { handbookHtml } from './html.ts';
import { handbookMarkdown } from './markdown.ts';
import { svgFile } from './svg.ts';

/** Ends every file, so that a later run can tell its own files from an author's. */
export const SIGNATURE = '<!-- Written by `ninefold docs`, which replaces this file. -->';

export function handbookFiles(handbook: Handbook): { name: string; text: string }[] {
  const diagrams = handbook.sections.flatMap(({ blocks }) =>
    blocks.flatMap((block) => (block.kind === 'diagram' ? block.diagram : [])),
  );
  return [
    { name: 'handbook.md', text: handbookMarkdown(handbook) },
    { name: 'handbook.html', text: handbookHtml(handbook) },
    ...diagrams.map((diagram) => ({ name: `${diagram.name}.svg`, text: svgFile(diagram) })),
  ].map(({ name, text }) => ({ name, text: `${text.trimEnd()}\n\n${SIGNATURE}\n` }));
}
