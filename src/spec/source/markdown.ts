import type { SourceFile } from '../../core/model/model.ts';
import { POINTS } from '../../core/model/names.ts';
import type { Reporter, Span } from '../reporter.ts';

type Range = [start: number, end: number];

/** What stands under the heading of one point. */
export interface Section {
  point: (typeof POINTS)[number];
  heading: Span;
  prose: string;
  /** The insides of its fenced `yaml` blocks. */
  blocks: Range[];
}

interface Line {
  text: string;
  start: number;
}

export function readMarkdown(
  file: SourceFile,
  reporter: Reporter,
): { sections: Section[]; frontMatter?: Range } {
  const front = /^---\n(\w+:[\s\S]*?\n)---(?:\n|$)/.exec(file.text);
  const lines = linesOf(file.text, front?.[0].length ?? 0);
  const spanOf = ({ text, start }: Line): Span => ({ file, start, end: start + text.length });
  const sections: Section[] = [];
  let open: { section: Section; level: number } | undefined;

  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] as Line;
    const fence = /^\s*(`{3,}(?=[^`]*$)|~{3,})\s*\{?\.?(\w*)/.exec(line.text);
    const heading = headingAt(lines, index);
    let last = index;
    if (fence) {
      const [, marks = '', language = ''] = fence;
      last = findFrom(lines, index + 1, (text) => closes(text.trim(), marks));
      const closing = lines[last];
      const isYaml = /^ya?ml$/i.test(language);
      if (!closing) {
        const help = `End it with a line that holds only ${marks}.`;
        reporter.error(spanOf(line), 'unclosed-block', 'This block is never closed.', help);
      } else if (isYaml && open) {
        open.section.blocks.push([spanOf(line).end + 1, closing.start]);
      } else if (isYaml) {
        const message = 'This block is under none of the nine points, so it has no effect.';
        const help = 'Put it under a heading such as `## 3. Entities and their fields`.';
        reporter.warning(spanOf(line), 'outside-points', message, help);
      }
      if (isYaml) {
        index = last;
        continue;
      }
    } else if (line.text.trimStart().startsWith('<!--')) {
      index = findFrom(lines, index, (text) => text.includes('-->'));
      if (index < lines.length) continue;
      const help = 'End it with `-->`.';
      reporter.error(spanOf(line), 'unclosed-block', 'This comment is never closed.', help);
    } else if (heading) {
      const isInside = open !== undefined && heading.level > open.level;
      const point = pointOf(heading.title, isInside);
      if (point || !isInside) {
        open = point && {
          section: { point, heading: spanOf(line), prose: '', blocks: [] },
          level: heading.level,
        };
        if (open) sections.push(open.section);
        index += heading.lines - 1;
        continue;
      }
    }
    for (const { text } of lines.slice(index, last + 1))
      if (open) open.section.prose += `${text}\n`;
    index = last;
  }

  for (const section of sections) section.prose = section.prose.replace(/\n{3,}/g, '\n\n').trim();
  return { sections, ...(front?.[1] && { frontMatter: [4, 4 + front[1].length] }) };
}

function linesOf(text: string, from: number): Line[] {
  let start = from;
  return text
    .slice(from)
    .split('\n')
    .map((content) => {
      start += content.length + 1;
      return { text: content, start: start - content.length - 1 };
    });
}

function findFrom(lines: Line[], from: number, test: (text: string) => boolean): number {
  let index = from;
  while (index < lines.length && !test(lines[index]?.text ?? '')) index += 1;
  return index;
}

function closes(text: string, marks: string): boolean {
  return text.startsWith(marks) && /^(`+|~+)$/.test(text);
}

function headingAt(lines: Line[], index: number) {
  const text = lines[index]?.text ?? '';
  const [, hashes, title] = /^ {0,3}(#{1,6})(?:\s|(?=\d[.)]))(.*)/.exec(text) ?? [];
  if (hashes) return { level: hashes.length, title: title ?? '', lines: 1 };
  const rule = /^ {0,3}(={2,}|-{2,})\s*$/.exec(lines[index + 1]?.text ?? '')?.[1];
  // `not shown` above a dividing rule is not meant as a heading.
  if (!rule || !pointOf(text, false)) return undefined;
  return { level: rule.startsWith('=') ? 1 : 2, title: text, lines: 2 };
}

/** Inside a point, a deeper heading such as `### 1. Claims` is the author's own numbering. */
function pointOf(title: string, isInside: boolean): Section['point'] | undefined {
  const plain = title.replace(/[*_\\]/g, '').trim();
  const words = plain
    .toLowerCase()
    .match(/[a-z]+/g)
    ?.join(' ');
  const number = Number(/^([1-9])(?:[.):](?!\d)|\s|$)/.exec(plain)?.[1]);
  const titled = POINTS.find((point) => point.title.toLowerCase() === words);
  return isInside ? titled : (titled ?? POINTS.find((point) => point.number === number));
}
