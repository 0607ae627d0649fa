import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { refusal } from '../../core/errors.ts';
import { findHeader, type Recogniser } from './header.ts';
import {
  isFilled,
  MOST_COLUMNS,
  type Sheet,
  type SheetRow,
  tooManyColumns,
  unreadable,
} from './sheet.ts';
import { encodingOfFile, textOfFile } from './text-file.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const LONGEST_ROW_MB = 2;
const SEP_LINE = /^"?sep=(.)"?[ \t]*(?:\r\n|\n|\r)/i;

const optionsFor = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  // Trimming finds a quote after `, `, but would take a tab between empty cells for a space.
  ltrim: delimiter !== '\t',
  max_record_size: LONGEST_ROW_MB * 1024 * 1024,
});

/** `="007"` is how exports keep a spreadsheet from reading text as a number. */
function tidy(text: string): string {
  // Fixed-width exports pad with NUL.
  let end = text.length;
  while (text[end - 1] === '\0') end--;
  const cell = text.slice(0, end).trim();
  if (!cell.endsWith('"')) return cell;
  // With a space after its closing quote, the parser leaves a cell its quotes.
  if (
    cell.length > 1 &&
    cell.startsWith('"') &&
    /^[^\S\r\n]+$/.test(text.slice(text.lastIndexOf('"') + 1))
  )
    return cell.slice(1, -1).trim();
  return /^="([^"]*)"$/.exec(cell)?.[1] ?? cell;
}

/** Counts lines itself, which is several times quicker than asking the parser. */
class RowCollector {
  private rows: SheetRow[] = [];

  constructor(public line: number) {}

  add(record: string[]): void {
    const cells = record.map(tidy);
    const isFence = cells.length === 1 && /^```\w*$/.test(cells[0] ?? '');
    if (cells.some(isFilled) && !isFence) this.rows.push({ line: this.line, cells });
    this.line++;
    for (const text of record) this.line += text.match(/\r\n?|\n/g)?.length ?? 0;
  }

  take(): SheetRow[] {
    const { rows } = this;
    this.rows = [];
    return rows;
  }
}

/** The one that shows the most known headers, then the one that most rows agree with. */
function detectDelimiter(start: string, recognises: Recogniser): string {
  const scored = DELIMITERS.map((delimiter) => {
    const collector = new RowCollector(1);
    const options = { ...optionsFor(delimiter), to: 200, skip_records_with_error: true };
    for (const record of parseAll(start, options)) collector.add(record);
    const rows = collector.take();
    const { index, known } = findHeader(rows, recognises);
    const width = rows[index]?.cells.length ?? 0;
    const agreeing = (cells: number) => rows.filter((row) => row.cells.length === cells).length;
    // Were a short title taken for the header, the rows below would still show their separator.
    const below = Math.max(width, rows.at(-1)?.cells.length ?? 0);
    const share = Math.max(agreeing(width), width > 1 ? agreeing(below) : 0) / (rows.length || 1);
    // Any file fits one column, so that reading needs a known header or a lack of others.
    return { delimiter, known, fit: width > 1 || known > 0 ? share : 0.5, width };
  });
  scored.sort((a, b) => b.known - a.known || b.fit - a.fit || b.width - a.width);
  return scored[0]?.delimiter ?? ',';
}

function explain(error: unknown, line: number): unknown {
  if (!(error instanceof CsvError)) return error;
  if (error.code === 'CSV_MAX_RECORD_SIZE') {
    return refusal('TOO_LARGE', (m) => m.imports.rowTooLong(line, LONGEST_ROW_MB));
  }
  return unreadable((m) => m.imports.openQuote(line));
}

async function* rowsOf(
  text: AsyncIterable<string>,
  delimiter: string,
  skipped: number,
): AsyncGenerator<SheetRow[]> {
  const collector = new RowCollector(skipped > 0 ? 2 : 1);
  const parser = parse(optionsFor(delimiter)).on('error', () => undefined);
  const drain = () => {
    for (let record = parser.read(); record !== null; record = parser.read()) collector.add(record);
  };
  const feed = async (send: (done: (error?: Error | null) => void) => void) => {
    const error = await new Promise((resolve) => {
      send(resolve);
      drain();
    });
    drain();
    if (error) throw explain(error, collector.line);
    const rows = collector.take();
    const wide = rows.find(({ cells }) => cells.findLastIndex(isFilled) >= MOST_COLUMNS);
    if (wide) throw tooManyColumns(wide.line);
    return rows;
  };
  let [skip, emptyRun] = [skipped, 0];
  for await (const chunk of text) {
    const rows = await feed((done) => parser.write(chunk.slice(skip), done));
    // The parser's own limit counts the cells' text, which a row of bare separators has none of.
    emptyRun = /[\r\n]/.test(chunk) ? 0 : emptyRun + chunk.length;
    if (emptyRun > LONGEST_ROW_MB * 1024 * 1024)
      throw explain(new CsvError('CSV_MAX_RECORD_SIZE', ''), collector.line);
    skip = 0;
    yield rows;
  }
  yield await feed((done) => parser.end(done));
}

/** Counts the lines that end outside quotes and are not empty, many times quicker than parsing. */
async function hasMoreLines(text: AsyncIterable<string>, most: number): Promise<boolean> {
  let [count, isQuoted, hasContent] = [0, false, false];
  for await (const chunk of text) {
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk.charAt(at);
      if (character === '"') isQuoted = !isQuoted;
      else if (isQuoted || (character !== '\n' && character !== '\r'))
        hasContent ||= /\w/.test(character);
      else if (hasContent) [count, hasContent] = [count + 1, false];
    }
    if (count > most) return true;
  }
  return false;
}

export async function openCsv(
  path: string,
  recognises: Recogniser,
  named?: string,
): Promise<Sheet> {
  const encoding = named ?? (await encodingOfFile(path));
  let start = '';
  for await (start of textOfFile(path, encoding)) break;
  const [sepLine = '', declared] = SEP_LINE.exec(start) ?? [];
  const delimiter = declared ?? detectDelimiter(start, recognises);
  return {
    names: [],
    encoding,
    delimiter,
    hasMoreLines: (most) => hasMoreLines(textOfFile(path, encoding), most),
    rows: () => rowsOf(textOfFile(path, encoding), delimiter, sepLine.length),
  };
}
