import type { Diagnostic } from '../core/diagnostic.ts';

const WIDTH = 160;

/** A heading that editors can follow, the source line with its fault underlined, and the help. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { file, line, column, severity, code, message, help } = diagnostic;
  const gutter = ' '.repeat(String(line).length);
  const lines = [`${file}:${line}:${column}: ${severity} ${code}: ${message}`];
  const { before, fault, after } = visiblePart(diagnostic);
  if (diagnostic.excerpt !== '') {
    lines.push(
      `  ${line} | ${before}${fault}${after}`.replaceAll('\t', '→'),
      `  ${gutter} | ${' '.repeat(widthOf(before))}${'^'.repeat(Math.max(1, widthOf(fault)))}`,
    );
  }
  if (help) lines.push(`  ${gutter} = ${help}`);
  // A file's control characters must not reach a terminal.
  return lines.map((text) => text.replace(/\p{Cc}/gu, '\uFFFD')).join('\n');
}

function visiblePart({ excerpt, column, length }: Diagnostic) {
  const start = column - 1;
  const from = excerpt.length > WIDTH ? Math.max(0, start - WIDTH / 2) : 0;
  const to = from + WIDTH;
  const end = Math.min(start + length, to);
  return {
    before: (from > 0 && from < excerpt.length ? '…' : '') + excerpt.slice(from, start),
    fault: excerpt.slice(start, end),
    after: excerpt.slice(end, to) + (excerpt.length > to ? '…' : ''),
  };
}

const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;

function widthOf(text: string): number {
  return [...text.replace(/\p{Mn}/gu, '').replace(WIDE, '..')].length;
}
