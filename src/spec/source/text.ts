import { isUtf8 } from 'node:buffer';
import type { SourceFile } from '../../core/model/model.ts';
import type { Reporter } from '../reporter.ts';

export const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** What Windows-1252 has at 0x80 to 0x9f. Node 20's decoder reads it as Latin-1. */
const WINDOWS_1252 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

/** UTF-8 or UTF-16, with or without a mark. Anything else is a guess, and says so. */
export function decode(bytes: Buffer): { text: string; guessed: boolean } {
  const [first, second] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const bigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  if ((littleEndian || bigEndian) && bytes.length % 2 === 0) {
    const ordered = bigEndian ? Buffer.from(bytes).swap16() : bytes;
    return { text: ordered.toString('utf16le'), guessed: false };
  }
  if (isUtf8(bytes)) return { text: bytes.toString('utf8'), guessed: false };
  const text = bytes
    .toString('latin1')
    .replace(/[\u0080-\u009f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 128));
  return { text, guessed: true };
}

/** The same text whichever editor saved it. Gives nothing for what is not a text file. */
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
