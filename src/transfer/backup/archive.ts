import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline as connect } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { DatabaseFault } from '../../store/database.ts';

// A backup is gzipped JSON, one value a line: a mark, the entries, and the SHA-256 of all before it.

const MARK = Buffer.from('"ninefold backup"\n');
const LONGEST_LINE = 256 * 1024 * 1024;
const PIECE_CHARACTERS = 64 * 1024;
const NEWLINE = 10;

export const damaged = (file: string, how: string) =>
  new DatabaseFault(`${file} is damaged: ${how}. Nothing was restored.`);

const reasonOf = (error: unknown) =>
  (error as Error).message.replace(/^E[A-Z]+: |, \w+( '.*)?$/g, '');

async function* sealed(entries: AsyncIterable<unknown>): AsyncGenerator<string> {
  const hash = createHash('sha256');
  let piece = MARK.toString();
  for await (const entry of entries) {
    piece += `${JSON.stringify(entry)}\n`;
    if (piece.length < PIECE_CHARACTERS) continue;
    hash.update(piece);
    yield piece;
    piece = '';
  }
  yield `${piece}${JSON.stringify({ sha256: hash.update(piece).digest('hex') })}\n`;
}

async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  const notOurs = new DatabaseFault(`${file} is not a Ninefold backup.`);
  let start = Buffer.alloc(0);
  try {
    for await (const chunk of connect(createReadStream(file), createGunzip(), () => undefined)) {
      if (start.length < MARK.length)
        start = Buffer.concat([start, chunk], Math.min(MARK.length, start.length + chunk.length));
      if (!start.equals(MARK.subarray(0, start.length))) throw notOurs;
      yield chunk;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (error === notOurs || message === 'incorrect header check') throw notOurs;
    if (code === 'Z_BUF_ERROR') throw damaged(file, 'it is cut short');
    if (code?.startsWith('Z_')) throw damaged(file, 'its content does not match its checksum');
    throw new DatabaseFault(`Cannot read ${file}: ${reasonOf(error)}.`);
  }
  if (start.length < MARK.length) throw notOurs;
}

async function* linesOf(file: string): AsyncGenerator<Buffer> {
  let [parts, length] = [[] as Buffer[], 0];
  for await (const chunk of bytesOf(file)) {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      yield Buffer.concat([...parts, chunk.subarray(from, end + 1)]);
      [parts, length, from] = [[], 0, end + 1];
    }
    parts.push(chunk.subarray(from));
    length += chunk.length - from;
    if (length > LONGEST_LINE) throw damaged(file, 'a line has no end');
  }
  if (length > 0) throw damaged(file, 'it is cut short');
}

/** Ends without an error only if the whole file is as it was written. */
export async function* readArchive(file: string): AsyncGenerator<unknown> {
  const hash = createHash('sha256');
  let isSealed = false;
  for await (const line of linesOf(file)) {
    let entry: { sha256?: string } | null;
    try {
      entry = JSON.parse(line.toString());
    } catch {
      throw damaged(file, 'a line cannot be read');
    }
    if (isSealed) throw damaged(file, 'it goes on after its end');
    isSealed = entry?.sha256 !== undefined;
    if (isSealed && entry?.sha256 !== hash.copy().digest('hex'))
      throw damaged(file, 'its content does not match its checksum');
    hash.update(line);
    if (!isSealed && !line.equals(MARK)) yield entry;
  }
  if (!isSealed) throw damaged(file, 'it is cut short');
}

/** Refuses to overwrite any file but another backup, in case the path was mistyped. */
async function requireReplaceable(file: string): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  if (!found || (found.isFile() && found.size === 0)) return;
  const bytes = bytesOf(file);
  const isBackup = found.isFile() && (await bytes.next().then(Boolean, () => false));
  await bytes.return(undefined);
  if (!isBackup)
    throw new DatabaseFault(`${file} exists and is not a Ninefold backup. Choose another name.`);
}

async function flush(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeArchive(file: string, entries: AsyncIterable<unknown>): Promise<void> {
  await requireReplaceable(file);
  const partial = `${file}.${randomBytes(4).toString('hex')}.partial`;
  try {
    await mkdir(dirname(file), { recursive: true });
    const output = createWriteStream(partial, { flags: 'wx', mode: 0o600 });
    await pipeline(sealed(entries), createGzip({ level: 3 }), output);
    await flush(partial, 'r+');
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new DatabaseFault(`Cannot write ${file}: ${reasonOf(error)}.`);
  }
  // Not every system lets a folder be synced.
  await flush(dirname(file), 'r').catch(() => undefined);
}
