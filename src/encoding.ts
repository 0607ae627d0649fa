import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

// Telling the encoding of a file is left to jschardet, and decoding to iconv-lite. Both are large,
// so they are loaded on first use.
const require = createRequire(import.meta.url);
const detector = () => (require('jschardet') as typeof import('jschardet')).chardet;
export const iconv = () => require('iconv-lite') as typeof import('iconv-lite');

export const WESTERN = 'Windows-1252';

const UNICODE = ['utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'ascii'];
/** What text is commonly saved as where it is not Unicode. */
const CODE_PAGES = [
  ...['cp1250', 'cp1252', 'cp1254', 'cp1257'],
  ...['cp932', 'cp949', 'gb18030', 'big5hkscs'],
];
/**
 * Cyrillic, Greek, Hebrew, Arabic and Thai. The library takes a French `à` or an Italian `è` for a word of
 * theirs, so they are offered to it only for a file with three bytes in a row that are not ASCII.
 */
const OTHER_ALPHABETS = ['cp1251', 'koi8-r', 'cp866', 'cp1253', 'cp1255', 'cp1256', 'cp874'];
/** Another code page often leads on a short Western file, but by less confidence than this. */
const CLEAR_LEAD = 0.02;

/**
 * The library knows Unicode by its structure, but can only guess among code pages, and often guesses
 * wrong on a short file. So `encoding` is Unicode or Windows-1252. A guess that is clearly better is
 * given as `likelier`, for a message, and never decides what is stored.
 */
export function encodingOf(bytes: Buffer): { encoding: string; likelier?: string } {
  // The library would say the same, but loading it costs 50 MB, which every server would then keep.
  if (isUtf8(bytes) && !bytes.includes(0)) return { encoding: 'UTF-8' };
  // The library takes whatever starts with `BM` or `MZ` for a bitmap or a program, even `BMI,name`.
  const text = bytes.subarray(/^(BM|MZ)/.test(bytes.toString('latin1', 0, 2)) ? 2 : 0);
  const alphabets = /\P{ASCII}{3}/u.test(bytes.toString('latin1')) ? OTHER_ALPHABETS : [];
  const guesses = detector().detectAll(text, {
    includeEncodings: [...UNICODE, ...CODE_PAGES, ...alphabets],
    ignoreThreshold: true,
    maxBytes: bytes.length + 1,
  });
  const [best] = guesses;
  const name = best?.encoding ?? 'ascii';
  if (/^(utf|ascii)/i.test(name))
    return { encoding: name.toUpperCase().replace(/ASCII|UTF-8-SIG/, 'UTF-8') };
  // Code pages share many letters, and those that give the same text are no rivals.
  const western = iconv().decode(bytes, WESTERN);
  const same = guesses.find(
    ({ encoding }) => encoding && iconv().decode(bytes, encoding) === western,
  );
  const lead = (best?.confidence ?? 0) - (same?.confidence ?? 0);
  return { encoding: WESTERN, likelier: lead > CLEAR_LEAD ? name : undefined };
}
