import type { Reporter, Span } from '../reporter.ts';

const KEY = /(?:^|[\s{,])[\w"'/:.-]{1,100}: +(?=\S)/g;
const NEXT_KEY = /^,\s*(?:[\w-]+:(?:\s|$)|$)/;
const LONGEST_LINE = 4000;

/** The unquoted value, on the line of `offset`, that YAML took for something other than text. */
export function unquotedValueAt(text: string, offset: number): [number, number] | undefined {
  const lineStart = text.lastIndexOf('\n', offset - 1) + 1;
  const lineEnd = text.indexOf('\n', offset);
  const line = text.slice(lineStart, lineEnd < 0 ? undefined : lineEnd);
  if (line.length > LONGEST_LINE) return undefined;
  // From the left, since what looks like a later key may be part of the value.
  for (const match of line.matchAll(KEY)) {
    const start = match.index + match[0].length;
    if (lineStart + start > offset) break;
    const inFlow = /[{[]/.test(line.slice(0, start));
    const value = writtenValue(line.slice(start), inFlow);
    const end = lineStart + start + value.length;
    if (offset <= end && isMangled(value, inFlow)) return [lineStart + start, end];
  }
  // On a line of its own, or as an item of a list.
  const rest = line.slice(offset - lineStart);
  if (!rest.startsWith('!')) return undefined;
  return [offset, offset + writtenValue(rest, /[{[]/.test(line.slice(0, -rest.length))).length];
}

/** The value as its author sees it: up to a comment or, inside braces, the next key. */
export function writtenValue(rest: string, inFlow: boolean): string {
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth += 1;
    if (')]}'.includes(token)) depth -= 1;
    const nextKey = token === ',' && depth === 0 && NEXT_KEY.test(rest.slice(index));
    if (token === ' #' || token === '\n' || (inFlow && (depth < 0 || nextKey))) {
      return rest.slice(0, index).trimEnd();
    }
  }
  return rest.trimEnd();
}

const TOKEN = /(?<!\w)'[^'\n]*'|"[^"\n]*"| #|[()[\]{},\n]/g;

function isMangled(value: string, inFlow: boolean): boolean {
  if (/^(\{\{|[!@`%])/.test(value)) return true;
  if (/^('[^']*'|"[^"]*"|\[[^[\]]*\])\s*[^\s'",\]]/.test(value)) return !inFlow || !/:/.test(value);
  if (/^['"[{&|>]/.test(value)) return false;
  // `{ type: text required: true }` lacks a comma, not quotes.
  return inFlow ? /[[{]|\?.*: /.test(value) : /:( |$)/.test(value);
}

export function reportUnquoted(reporter: Reporter, span: Span, cause?: string): undefined {
  const value = span.file.text.slice(span.start, span.end);
  const quoted = value.length <= 200 ? `: ${JSON.stringify(value)}` : '.';
  reporter.error(
    span,
    'needs-quotes',
    `YAML ${cause ?? causeOf(value)}, so this must be quoted.`,
    `Put it in quotes${quoted}`,
  );
}

function causeOf(value: string): string {
  if (value.startsWith('!')) return 'reads a leading `!` as a tag and drops it';
  if (value.startsWith('{{')) return 'reads a leading `{{` as a map';
  if (/^['"[]/.test(value)) return 'ends a value where its opening quote or bracket closes';
  if (/^[@`%*#]/.test(value)) return `gives a leading ${value.charAt(0)} a meaning of its own`;
  if (/:( |$)/.test(value)) return 'reads `: ` as the start of a map';
  return 'reads brackets inside `{ }` as a list or a map';
}
