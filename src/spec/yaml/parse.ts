import { Composer, type CST, type Document, Lexer, Parser, type YAMLError } from 'yaml';
import type { SourceFile } from '../../core/model/model.ts';
import type { Reporter, Span } from '../reporter.ts';
import { convert } from './convert.ts';
import type { YamlNode } from './node.ts';
import { pastedFault } from './pasted.ts';
import { reportUnquoted, unquotedValueAt } from './unquoted.ts';

/** The YAML library recurses, and a stack overflow inside a regular expression ends the process. */
const MAX_DEPTH = 64;
/** Each repair parses the text again, so a long file gets fewer. */
const REPAIR_BUDGET = 1_000_000;
const MAX_REPAIRS = 50;

/**
 * Reads one YAML document from a file, or from a part of one. Gives nothing if its structure is
 * lost. A value that only lacks its quotes is reported and blanked, and reading goes on.
 */
export function parseYaml(
  file: SourceFile,
  reporter: Reporter,
  [base, end]: readonly [number, number] = [0, file.text.length],
): YamlNode | undefined {
  const spanOf = (from: number, to: number): Span => ({ file, start: base + from, end: base + to });
  const blanked = new Set<number>();
  let text = file.text.slice(base, end);
  for (;;) {
    const parsed = compose(text);
    if ('tooDeepAt' in parsed) {
      const span = spanOf(parsed.tooDeepAt, parsed.tooDeepAt + 1);
      return reporter.error(span, 'too-large', `This is nested over ${MAX_DEPTH} levels deep.`);
    }
    const [document, second] = parsed;
    if (!document) return { kind: 'scalar', span: spanOf(0, 0), value: '', style: 'plain' };
    const [fault] = [...document.errors, ...document.warnings].sort((a, b) => a.pos[0] - b.pos[0]);
    if (!fault && second) {
      const span = spanOf(second.range[0], second.range[0] + 3);
      const help = 'Remove the `---`, or move the rest to another file.';
      return reporter.error(span, 'yaml-syntax', 'A second YAML document starts here.', help);
    }
    if (!fault) return convert(document.contents, { reporter, spanOf, blanked });

    const mayRepair = blanked.size < Math.min(MAX_REPAIRS, REPAIR_BUDGET / text.length);
    const value = unquotedValueAt(text, fault.pos[0]);
    // Later syntax errors mostly follow from the first, so only that one is reported.
    if (!value) return reportSyntax(reporter, spanOf(...fault.pos), fault);
    const [from, to] = value;
    reportUnquoted(reporter, spanOf(from, to));
    if (!mayRepair) return undefined;
    blanked.add(from);
    text = text.slice(0, from) + '_'.repeat(to - from) + text.slice(to);
  }
}

function compose(text: string): Document.Parsed[] | { tooDeepAt: number } {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH) return { tooDeepAt: parser.offset - lexeme.length };
  }
  tokens.push(...parser.end());
  const composer = new Composer({
    schema: 'failsafe',
    uniqueKeys: false,
    merge: false,
    resolveKnownTags: false,
  });
  const documents = [...composer.compose(tokens, true, text.length)];
  // A closing `---` with nothing after it is harmless.
  return documents.filter(({ errors, range }, index) => {
    const content = text.slice(range[0], range[2]).replace(/#.*/g, '');
    return index === 0 || errors.length > 0 || /[^\s.-]/.test(content);
  });
}

const INDENT = 'Keys of one map start in the same column, and each is followed by `: `.';

const EXPLANATIONS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_INDENT: `${INDENT} Each \`{\` and \`[\` must be closed.`,
  BLOCK_AS_IMPLICIT_KEY: `Check the next line too. ${INDENT}`,
  MULTILINE_IMPLICIT_KEY: INDENT,
  BLOCK_IN_FLOW: 'Inside `{ }`, put a comma between entries and quote text that holds `: `.',
  BAD_DQ_ESCAPE: 'Inside double quotes a backslash is written twice. Single quotes keep it as is.',
  MISSING_CHAR: 'Look for a missing `: `, comma, closing quote or bracket here or just above.',
};

function reportSyntax(reporter: Reporter, span: Span, fault: YAMLError): undefined {
  const message = `This is not valid YAML: ${fault.message.slice(0, 200)}.`;
  const { text } = span.file;
  // The fault may be at the first of three backticks.
  const end = Math.max(span.end, span.start + 3);
  const near = text.slice(text.lastIndexOf('\n', span.start) + 1, end);
  const help = pastedFault(near) ?? EXPLANATIONS[fault.code] ?? INDENT;
  reporter.error(span, 'yaml-syntax', message, help);
}
