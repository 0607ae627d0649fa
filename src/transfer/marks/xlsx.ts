import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { escapeMarkup } from '../../core/values/text.ts';
import { Archive, type XmlHandlers } from '../sheet/archive.ts';
import { columnLetters } from '../sheet/sheet.ts';
import type { Table } from '../sheet/table.ts';
import { columnOf, LARGEST_MB } from '../sheet/xlsx.ts';

// In a workbook the marks come after the last column, so that no formula has to move. The sheet's
// XML is copied with one more cell in each marked row, and every other part as it is.

const asText = (text: string) => escapeMarkup(text, /[&<>\r]/g);

function startTag(tag: string, attributes: Record<string, string>): string {
  const written = Object.entries(attributes).map(
    ([name, value]) => ` ${name}="${escapeMarkup(value, /[&<"\t\n\r]/g)}"`,
  );
  return `<${tag}${written.join('')}>`;
}

async function firstFreeColumn({ sheet }: Table): Promise<number> {
  let width = 0;
  for await (const rows of sheet.rows())
    for (const { cells } of rows) width = Math.max(width, cells.length);
  return width;
}

/** Writes out the XML that it is shown, with the marks in place of what their column held. */
class SheetCopier implements XmlHandlers {
  private xml = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  private line = 0;
  private column = -1;
  /** The cell that the present row is still to get. */
  private pending = '';
  /** The element that is being left out. */
  private dropping: string | undefined;

  constructor(
    private readonly marks: Map<number, string>,
    private readonly markColumn: number,
    private readonly headerLine: number,
  ) {}

  open(name: string, attributes: Record<string, string>, tag: string): void {
    if (this.dropping) return;
    if (name === 'row') {
      [this.line, this.column] = [Number(attributes.r) || this.line + 1, -1];
      this.pending = this.markCell(tag.slice(0, -name.length));
      // `spans` and `dimension` are optional hints at which columns are in use, and would be wrong.
      delete attributes.spans;
    }
    if (name === 'dimension') this.dropping = name;
    if (name === 'c') {
      this.column = attributes.r ? columnOf(attributes.r) : this.column + 1;
      if (this.column >= this.markColumn) this.writePending();
      if (this.column === this.markColumn && this.line >= this.headerLine) this.dropping = name;
      attributes.r ??= `${columnLetters(this.column)}${this.line}`;
    }
    if (!this.dropping) this.xml += startTag(tag, attributes);
  }

  text(text: string): void {
    if (!this.dropping) this.xml += asText(text);
  }

  close(name: string, tag: string): void {
    if (name === 'row') this.writePending();
    if (!this.dropping) this.xml += `</${tag}>`;
    if (name === this.dropping) this.dropping = undefined;
  }

  take(): string {
    const { xml } = this;
    this.xml = '';
    return xml;
  }

  private writePending(): void {
    this.xml += this.pending;
    this.pending = '';
  }

  /** `prefix` is that of the sheet's namespace, such as `x:`, and mostly empty. */
  private markCell(prefix: string): string {
    const mark = this.marks.get(this.line);
    if (!mark) return '';
    const address = `${columnLetters(this.markColumn)}${this.line}`;
    const text = `<${prefix}is><${prefix}t>${asText(mark)}</${prefix}t></${prefix}is>`;
    return `<${prefix}c r="${address}" t="inlineStr">${text}</${prefix}c>`;
  }
}

export async function markedXlsx(
  path: string,
  part: string,
  table: Table,
  marks: Map<number, string>,
): Promise<Readable> {
  const archive = await Archive.open(path);
  const markColumn = table.markColumns[0] ?? (await firstFreeColumn(table));
  async function* sheet(): AsyncGenerator<string> {
    const copier = new SheetCopier(marks, markColumn, table.headerLine);
    for await (const _ of archive.scan(part, LARGEST_MB.sheet, copier)) yield copier.take();
  }

  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  let reading: Readable | undefined;
  output.on('close', () => reading?.destroy());
  for (const name of archive.fileNames) {
    const isSheet = name.toLowerCase() === part.toLowerCase();
    zip.addReadStreamLazy(name, (send) => {
      const content = isSheet ? sheet() : archive.bytesOf(name, LARGEST_MB.sheet);
      reading = Readable.from(content, { objectMode: false });
      send(
        null,
        reading.on('error', (error) => output.destroy(error)),
      );
    });
  }
  zip.end();
  return output;
}
