import type { SourceFile } from '../../core/model/model.ts';
import type { Reporter } from '../reporter.ts';

/**
 * Removes the differences between editors, such as line endings. Gives nothing for a binary file.
 */
export function cleanSource(source: SourceFile, reporter: Reporter): SourceFile | undefined {
  const text = source.text
    .replace(/^\uFEFF+/, '')
    .replace(/\r\n?/g, '\n')
    .normalize('NFC');
  const file = { path: source.path, text };
  const control = text.search(/(?![\t\n\f\u0080-\u009f])[\p{Cc}\p{Surrogate}]/u);
  if (control < 0) return file;
  const code = text.charCodeAt(control).toString(16).toUpperCase().padStart(4, '0');
  return reporter.error(
    { file, start: control, end: control + 1 },
    'not-text',
    `This is not a plain text file: it holds the character U+${code}.`,
    'Save it as plain text in UTF-8.',
  );
}
