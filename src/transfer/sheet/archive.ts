import { SaxesParser } from 'saxes';
import { type Entry, openPromise } from 'yauzl';
import { Refusal, refusal } from '../../core/errors.ts';
import { unreadable } from './sheet.ts';

const MEGABYTE = 1024 * 1024;
const MOST_ENTRIES = 10_000;
/** Sheets shrink to between a fifth and a thirtieth; a run of one byte to a thousandth. */
const HIGHEST_RATIO = 100;
const ALWAYS_FINE = 8 * MEGABYTE;
/** The parser holds one text or tag in memory. A cell has at most 32,767 characters. */
const LONGEST_TOKEN = 2 * MEGABYTE;
const DEEPEST = 100;

export interface XmlHandlers {
  /** `name` is the `tag` without its namespace prefix. */
  open?(name: string, attributes: Record<string, string>, tag: string): void;
  text?(text: string): void;
  close?(name: string, tag: string): void;
}

const local = (name: string) => name.slice(name.indexOf(':') + 1);

function damaged(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return unreadable((m) => m.imports.damagedWorkbook((error as Error).message));
}

/** The XML parts of a zip file. An entry that unpacks to more than it declares fails as it does. */
export class Archive {
  private constructor(
    private readonly path: string,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(path: string): Promise<Archive> {
    const entries = new Map<string, Entry>();
    try {
      for await (const entry of (await openPromise(path)).eachEntry()) {
        entries.set(entry.fileName.toLowerCase(), entry);
        if (entries.size > MOST_ENTRIES)
          throw refusal('TOO_LARGE', (m) => m.imports.tooManyParts(MOST_ENTRIES));
      }
    } catch (error) {
      throw damaged(error);
    }
    return new Archive(path, entries);
  }

  has(name: string): boolean {
    return this.entries.has(name.toLowerCase());
  }

  /** As the archive spells them, without its folders. */
  get fileNames(): string[] {
    return [...this.entries.values()]
      .map(({ fileName }) => fileName)
      .filter((it) => !it.endsWith('/'));
  }

  async *bytesOf(name: string, largestMb: number): AsyncGenerator<Buffer> {
    const entry = this.entries.get(name.toLowerCase());
    if (!entry) throw damaged(new Error(`it lacks ${name}`));
    const { uncompressedSize: size, compressedSize } = entry;
    if (size > Math.min(largestMb * MEGABYTE, ALWAYS_FINE + compressedSize * HIGHEST_RATIO)) {
      throw refusal('TOO_LARGE', (m) => m.imports.partTooLarge(Math.ceil(size / MEGABYTE)));
    }
    const zip = await openPromise(this.path, { autoClose: false });
    try {
      yield* await zip.openReadStreamPromise(entry);
    } catch (error) {
      throw damaged(error);
    } finally {
      zip.close();
    }
  }

  /** Pauses after each piece, so that what the handlers gathered can be taken. */
  async *scan(name: string, largestMb: number, handlers: XmlHandlers): AsyncGenerator<void> {
    let [sinceTag, depth] = [0, 0];
    const parser = new SaxesParser({ position: false, xmlns: false });
    parser.on('opentag', (tag) => {
      sinceTag = 0;
      if (++depth > DEEPEST) throw new Error('it is nested too deeply');
      handlers.open?.(local(tag.name), tag.attributes, tag.name);
    });
    parser.on('closetag', (tag) => {
      depth--;
      handlers.close?.(local(tag.name), tag.name);
    });
    for (const event of ['text', 'cdata'] as const) parser.on(event, (it) => handlers.text?.(it));
    try {
      const decoder = new TextDecoder();
      for await (const chunk of this.bytesOf(name, largestMb)) {
        sinceTag += chunk.length;
        if (sinceTag > LONGEST_TOKEN) throw refusal('TOO_LARGE', (m) => m.imports.cellTooLarge);
        parser.write(decoder.decode(chunk, { stream: true }));
        yield;
      }
      parser.close();
    } catch (error) {
      throw damaged(error);
    }
  }

  async read(name: string, largestMb: number, handlers: XmlHandlers): Promise<void> {
    for await (const _ of this.scan(name, largestMb, handlers));
  }
}
