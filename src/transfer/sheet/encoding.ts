import { createReadStream } from 'node:fs';
import { unreadable } from './sheet.ts';

const MARKS: [number[], string][] = [
  [[0xef, 0xbb, 0xbf], 'UTF-8'],
  [[0xff, 0xfe, 0, 0], 'UTF-32LE'],
  [[0xff, 0xfe], 'UTF-16LE'],
  [[0xfe, 0xff], 'UTF-16BE'],
];

const chunksOf = (path: string): AsyncIterable<Buffer> => createReadStream(path);
const strictUtf8 = () => new TextDecoder('utf-8', { fatal: true });

/** Without a mark, UTF-16 shows by the zero half of its separators, digits and Latin letters. */
function unmarkedUtf16(head: Buffer): string | undefined {
  const zeros = (parity: number) => head.filter((byte, at) => !byte && at % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (odd > head.length / 8 && odd > even * 4) return 'UTF-16LE';
  return even > head.length / 8 && even > odd * 4 ? 'UTF-16BE' : undefined;
}

async function firstChunkNotUtf8(path: string): Promise<Buffer | undefined> {
  const decoder = strictUtf8();
  let latest: Buffer | undefined;
  try {
    for await (latest of chunksOf(path)) decoder.decode(latest, { stream: true });
    decoder.decode();
    return undefined;
  } catch (error) {
    if (error instanceof TypeError) return latest;
    throw error;
  }
}

async function legacyEncoding(chunk: Buffer): Promise<string> {
  const bytes = chunk.toString('latin1');
  const high = bytes.match(/[\x80-\xff]/g)?.length ?? 0;
  const sequences = bytes.match(/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2,3}/g) ?? [];
  if (sequences.join('').length > high * 0.7) return 'UTF-8';
  // Western words have an accent here and there; those of other scripts are nothing but high bytes.
  const inRuns = bytes.match(/[\x80-\xff]{4,}/g)?.join('').length ?? 0;
  if (inRuns > high / 2) {
    const likely = (await import('chardet')).detect(chunk);
    throw unreadable(
      `The file is neither Unicode nor Windows-1252${likely ? `; it may be ${likely}` : ''}. Save it as "CSV UTF-8", or name its encoding.`,
    );
  }
  return 'Windows-1252';
}

export async function detectEncoding(path: string, head: Buffer): Promise<string> {
  const marked = MARKS.find(([mark]) => mark.every((byte, at) => head[at] === byte))?.[1];
  const known = marked ?? unmarkedUtf16(head);
  if (known) return known;
  const chunk = await firstChunkNotUtf8(path);
  return chunk ? legacyEncoding(chunk) : 'UTF-8';
}

/** The file's text without its mark. Node 20's own decoder gets Windows-1252 wrong. */
export async function* decode(path: string, encoding: string): AsyncGenerator<string> {
  if (/^utf-?8$/i.test(encoding)) return yield* decodeUtf8(path);
  const iconv = (await import('iconv-lite')).default;
  if (!iconv.encodingExists(encoding))
    throw unreadable(`There is no encoding \`${encoding}\`. Examples: UTF-8, Windows-1250.`);
  const decoder = iconv.getDecoder(encoding);
  for await (const chunk of chunksOf(path)) yield decoder.write(chunk);
  yield decoder.end() ?? '';
}

async function* decodeUtf8(path: string): AsyncGenerator<string> {
  const decoder = strictUtf8();
  try {
    for await (const chunk of chunksOf(path)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw unreadable(
      'The file is UTF-8, but not throughout: it may have been cut off or joined from several. Save it again as "CSV UTF-8".',
    );
  }
}
