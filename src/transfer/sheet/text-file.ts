import { isAscii, isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { refusal } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { encodingOf, iconv, WESTERN } from '../../encoding.ts';

// A file's text, as a stream.

const SAMPLE_CHUNKS = 3;
const SAMPLE_LINES = 20;

const chunksOf = (path: string): AsyncIterable<Buffer> => createReadStream(path);

const wrongEncoding = (message: Message) => refusal('BAD_REQUEST', message, 'encoding');

const notUtf8Throughout = () => wrongEncoding((m) => m.imports.notUtf8Throughout);

/** A file may not fit in memory. Its start stands for it, less any long run of plain ASCII. */
async function sampleOf(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of chunksOf(path)) {
    if (chunks.length === 1 && [...chunks, chunk].every(isAscii)) continue;
    if (chunks.push(chunk) === SAMPLE_CHUNKS) break;
  }
  return Buffer.concat(chunks);
}

/** One stray byte makes the library take a whole file for Windows-1252, which would garble the rest. */
function hasMostLinesInUtf8(sample: Buffer): boolean {
  const lines = sample
    .toString('latin1')
    .split(/[\r\n]/)
    .filter((line) => /\P{ASCII}/u.test(line))
    .slice(0, SAMPLE_LINES);
  const inUtf8 = lines.filter((line) => isUtf8(Buffer.from(line, 'latin1')));
  return inUtf8.length > lines.length / 2;
}

/** Refuses a file that would probably be garbled, since only its owner knows what it should say. */
export async function encodingOfFile(path: string): Promise<string> {
  const sample = await sampleOf(path);
  const { encoding, likelier } = encodingOf(sample);
  if (encoding !== WESTERN) return encoding;
  if (hasMostLinesInUtf8(sample)) throw notUtf8Throughout();
  if (!likelier) return encoding;
  throw wrongEncoding((m) => m.imports.otherEncoding(likelier));
}

/** With `keepsMark`, the text starts with the file's byte-order mark, if it has one. */
export async function* textOfFile(
  path: string,
  encoding: string,
  keepsMark = false,
): AsyncGenerator<string> {
  if (/^utf-?8$/i.test(encoding)) return yield* strictUtf8(path, keepsMark);
  const codecs = iconv();
  if (!codecs.encodingExists(encoding))
    throw wrongEncoding((m) => m.imports.noSuchEncoding(encoding));
  const decoder = codecs.getDecoder(encoding, { stripBOM: !keepsMark });
  for await (const chunk of chunksOf(path)) yield decoder.write(chunk);
  yield decoder.end() ?? '';
}

/** Node's decoder refuses bytes that are not UTF-8, where iconv-lite would replace them. */
async function* strictUtf8(path: string, ignoreBOM: boolean): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM });
  try {
    for await (const chunk of chunksOf(path)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw notUtf8Throughout();
  }
}
