import { createWriteStream } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

// An upload arrives as slowly as its sender likes. Until it is complete it waits in a temporary
// file, where it takes no memory and holds no transaction open.

export type Content = AsyncIterable<Buffer> | Iterable<Buffer>;

/** A complete file on disk. */
export interface Spooled {
  path: string;
  size: number;
}

/** Receives `content` and runs `work` on it. Past `largest` bytes it stops, and throws `tooLarge()`. */
export async function withSpooled<Result>(
  content: Content,
  { largest, tooLarge }: { largest: number; tooLarge(): Error },
  work: (file: Spooled) => Promise<Result>,
): Promise<Result> {
  let size = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const part of content) {
      size += part.length;
      if (size > largest) throw tooLarge();
      yield part;
    }
  }
  const folder = await mkdtemp(join(tmpdir(), 'ninefold-upload-'));
  try {
    const path = join(folder, 'file');
    await pipeline(counted(), createWriteStream(path));
    return await work({ path, size });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The file in parts of exactly `length` bytes, but for the last. */
export async function* partsOf({ path, size }: Spooled, length: number): AsyncGenerator<Buffer> {
  const handle = await open(path);
  try {
    for (let at = 0; at < size; at += length) {
      const part = Buffer.alloc(Math.min(length, size - at));
      const { bytesRead } = await handle.read(part, 0, part.length, at);
      if (bytesRead < part.length) throw new Error(`${path} has lost its end`);
      yield part;
    }
  } finally {
    await handle.close();
  }
}
