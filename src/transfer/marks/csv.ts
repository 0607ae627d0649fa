import { iconv } from '../../encoding.ts';
import { type SheetRow, textOf } from '../sheet/sheet.ts';
import type { Table } from '../sheet/table.ts';
import { textOfFile } from '../sheet/text-file.ts';

// In a text file the marks come first, where they line up even if a row has too many or too few
// cells. They are put in front of the lines as they are, so no cell is quoted or spelled anew.

/** Starts every mark, which also keeps a spreadsheet from taking one for a formula. */
export const MARK_SIGN = '! ';

/** Lines with their ends, a batch at a time. */
async function* linesOf(text: AsyncIterable<string>): AsyncGenerator<string[]> {
  let rest = '';
  for await (const chunk of text) {
    const lines = (rest + chunk).split(/(?<=\n|\r(?!\n))/);
    rest = lines.pop() ?? '';
    yield lines;
  }
  yield [rest];
}

async function* rowsFromHeader({ sheet, headerLine }: Table): AsyncGenerator<SheetRow, undefined> {
  for await (const rows of sheet.rows()) yield* rows.filter(({ line }) => line >= headerLine);
}

/** A row that was added by hand may lack the cell for a mark, and its first value must stay. */
function hasOldMark({ cells }: SheetRow, { markColumns, headers }: Table): boolean {
  if (markColumns[0] !== 0) return false;
  const first = textOf(cells[0]);
  const isWhole = cells.length === headers.length + markColumns.length;
  return isWhole || first === '' || first.startsWith(MARK_SIGN);
}

/** Gives nothing if the first cell is quoted and runs on to the next line. */
function afterFirstCell(line: string, delimiter: string): string | undefined {
  const quoted = /^ *"(?:[^"]|"")*"(?!")/.exec(line)?.[0];
  if (!quoted && /^ *"/.test(line)) return undefined;
  const end = line.indexOf(delimiter, quoted?.length);
  return end < 0 ? line.replace(/^[^\r\n]*/, '') : line.slice(end + 1);
}

export async function* markedCsv(
  path: string,
  { encoding, delimiter }: { encoding: string; delimiter: string },
  table: Table,
  marks: Map<number, string>,
): AsyncGenerator<Buffer> {
  function withMark(text: string, row: SheetRow): string {
    const byteOrderMark = row.line === 1 && text.startsWith('\ufeff') ? '\ufeff' : '';
    const line = text.slice(byteOrderMark.length);
    const own = hasOldMark(row, table) ? afterFirstCell(line, delimiter) : line;
    if (own === undefined) return text;
    const mark = marks.get(row.line);
    return byteOrderMark + (mark ? `"${mark.replaceAll('"', '""')}"` : '') + delimiter + own;
  }

  const encoder = iconv().getEncoder(encoding, { addBOM: false });
  const rows = rowsFromHeader(table);
  try {
    let [lineNumber, row] = [0, (await rows.next()).value];
    for await (const lines of linesOf(textOfFile(path, encoding, true))) {
      for (const [at, text] of lines.entries()) {
        if (++lineNumber !== row?.line) continue;
        lines[at] = withMark(text, row);
        row = (await rows.next()).value;
      }
      yield encoder.write(lines.join(''));
    }
    yield encoder.end() ?? Buffer.alloc(0);
  } finally {
    await rows.return(undefined);
  }
}
