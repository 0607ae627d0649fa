import type { Allowance, Extent } from '../core/allowances.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Position, SourceFile } from '../core/model/model.ts';

/** A part of a file, by UTF-16 offsets. */
export interface Span {
  file: SourceFile;
  start: number;
  end: number;
}

export interface Located<Value> {
  value: Value;
  span: Span;
}

const MAX_DIAGNOSTICS = 1000;
const MAX_EXCERPT = 4000;

/** Collects the faults of one run. A fault met twice, as through an alias, is kept once. */
export class Reporter {
  private readonly found = new Map<string, Diagnostic>();
  /** Counts repeats too, so that a step can tell whether it met a fault. */
  errorCount = 0;
  private readonly excused = new Set<string>();
  /** By where they are written, since an alias can put one in several definitions. */
  private readonly allowed = new Map<Span, Allowance>();
  /** The name and the body of the innermost definition that is being read. */
  private definition: Span[] = [];

  /** `whereKeyBelongs` gives a hint for a key that the file's language has in some other place. */
  constructor(readonly whereKeyBelongs: (key: string) => string | undefined = () => undefined) {}

  get allowances(): Allowance[] {
    return [...this.allowed.values()];
  }

  inDefinition<Value>(spans: Span[], read: () => Value): Value {
    const outer = this.definition;
    this.definition = spans;
    const value = read();
    this.definition = outer;
    return value;
  }

  /** Silences the warnings with this code in the definition that is being read. */
  allow(span: Span, code: string, { isImplied = false } = {}): void {
    const earlier = this.allowed.get(span)?.extents ?? [];
    const unused: Diagnostic = {
      severity: 'warning',
      code: 'unused-allow',
      message: `There is no warning ${quote(code)} here to allow.`,
      help: 'Remove it, or put it on the name that the warning points at. An error cannot be allowed.',
      ...underline(span),
    };
    this.allowed.set(span, {
      code,
      extents: [...earlier, ...this.definition.map(extentOf)],
      ifUnused: isImplied ? undefined : unused,
    });
  }

  /**
   * Whether the limit on diagnostics is reached. Costly checks and suggestions can then be skipped.
   */
  get isFull(): boolean {
    return this.found.size >= MAX_DIAGNOSTICS;
  }

  /** Notes a name whose definition was at fault, so that its uses are not reported as well. */
  suppressUsesOf(name: string): undefined {
    this.excused.add(looseForm(name));
  }

  isExcused(name: string): boolean {
    return this.errorCount > 0 && this.excused.has(looseForm(name));
  }

  error(span: Span, code: string, message: string, help?: string): undefined {
    this.add('error', span, code, message, help);
  }

  warning(span: Span, code: string, message: string, help?: string): undefined {
    this.add('warning', span, code, message, help);
  }

  add(
    severity: Diagnostic['severity'],
    span: Span,
    code: string,
    message: string,
    help?: string,
  ): void {
    if (severity === 'error') this.errorCount += 1;
    // Warnings must never crowd out the error that explains why there is no model.
    if (this.found.size >= MAX_DIAGNOSTICS / (severity === 'error' ? 1 : 2)) return;
    const key = `${span.file.path}:${span.start}:${code}:${message}`;
    if (this.found.has(key)) return;
    this.found.set(key, { severity, code, message, ...(help && { help }), ...underline(span) });
  }

  /** In reading order: by the given order of files, then by position. */
  diagnostics(paths: readonly string[] = []): Diagnostic[] {
    return [...this.found.values()].sort(
      (a, b) =>
        paths.indexOf(a.file) - paths.indexOf(b.file) || a.line - b.line || a.column - b.column,
    );
  }
}

function looseForm(name: string): string {
  return name.replace(/[\s_-]/g, '').toLowerCase();
}

/** Puts an author's text in backticks, for use in a message. */
export function quote(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 60)}…` : text;
  return `\`${short.replace(/\s+/g, ' ')}\``;
}

export function startOf(file: SourceFile): Span {
  return { file, start: 0, end: 0 };
}

export function positionOf(span: Span): Position {
  const { file, line, column } = underline(span);
  return { file, line, column };
}

function extentOf(span: Span): Extent {
  return { from: positionOf(span), to: positionOf({ ...span, start: span.end }) };
}

const lineStartsOf = new WeakMap<SourceFile, number[]>();

function lineStarts(file: SourceFile): number[] {
  let starts = lineStartsOf.get(file);
  if (!starts) {
    starts = [0, ...Array.from(file.text.matchAll(/\n/g), (match) => match.index + 1)];
    lineStartsOf.set(file, starts);
  }
  return starts;
}

function underline({ file, start, end }: Span): Position & Pick<Diagnostic, 'excerpt' | 'length'> {
  const starts = lineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((starts[middle] ?? 0) <= start) low = middle;
    else high = middle - 1;
  }
  const lineStart = starts[low] ?? 0;
  const lineEnd = (starts[low + 1] ?? file.text.length + 1) - 1;
  return {
    file: file.path,
    line: low + 1,
    column: start - lineStart + 1,
    excerpt: file.text.slice(lineStart, Math.min(lineEnd, lineStart + MAX_EXCERPT)),
    length: Math.max(1, Math.min(end, lineEnd) - start),
  };
}
