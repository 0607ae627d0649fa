import { createRequire } from 'node:module';

// Telling the encoding of a file is left to jschardet, and decoding to iconv-lite. Both are large,
// so they are loaded on first use.
const require = createRequire(import.meta.url);
const detector = () => (require('jschardet') as typeof import('jschardet')).chardet;
export const iconv = () => require('iconv-lite') as typeof import('iconv-lite');

export const WESTERN = 'Windows-1252';

/**
 * What is read unasked. The structure of the bytes tells these apart. A second code page would make
 * it a matter of letter statistics, which are often wrong about a short file.
 */
const READ_UNASKED = [
  'utf-8',
  'utf-8-sig',
  'utf-16',
  'utf-16-le',
  'utf-16-be',
  'utf-32',
  'ascii',
  'cp1252',
];

/** What text is commonly saved as in other parts of the world. */
const OTHER_CODE_PAGES = [
  ...['cp1250', 'cp1251', 'cp1253', 'cp1254', 'cp1255', 'cp1256', 'cp1257'],
  ...['cp874', 'cp932', 'cp949', 'gb18030', 'big5hkscs', 'koi8-r', 'cp866'],
];
/** Another code page often leads on a short Western file, but by less confidence than this. */
const CLEAR_LEAD = 0.02;

/** A form of Unicode, or Windows-1252. What the library takes for ASCII or for no text is UTF-8. */
export function encodingOf(bytes: Buffer): string {
  const options = { includeEncodings: READ_UNASKED, maxBytes: bytes.length + 1 };
  // The library takes whatever starts with `BM` or `MZ` for a bitmap or a program, even `BMI,name`.
  const start = /^\w\w/.test(bytes.toString('latin1', 0, 2)) ? 2 : 0;
  const { encoding } = detector().detect(bytes.subarray(start), options);
  return (encoding ?? 'UTF-8').replace(/^(ascii|utf-8-sig)$/i, 'UTF-8').replace('utf', 'UTF');
}

/** A code page that fits the bytes clearly better than Windows-1252. Only a guess, for a message. */
export function likelierThanWestern(bytes: Buffer): string | undefined {
  const options = { includeEncodings: ['cp1252', ...OTHER_CODE_PAGES], ignoreThreshold: true };
  const guesses = detector().detectAll(bytes, options);
  const western = iconv().decode(bytes, WESTERN);
  // Code pages share many letters, and those that give the same text are no rivals.
  const agreeing = guesses.find(
    ({ encoding }) => encoding && iconv().decode(bytes, encoding) === western,
  );
  const [best] = guesses;
  const lead = (best?.confidence ?? 0) - (agreeing?.confidence ?? 0);
  return lead > CLEAR_LEAD ? (best?.encoding ?? undefined) : undefined;
}
