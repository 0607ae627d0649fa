import { refusal } from '../../core/errors.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { parseNumber } from '../cells/numbers.ts';
import { type Cell, isFilled, type SheetRow, textOf } from './sheet.ts';
import type { Table } from './table.ts';

/** What only the whole of a table can tell. */
export interface Survey {
  rows: number;
  /** By column: whether any row has something in it. */
  filled: boolean[];
  /** How many cells a row of a text file must have. */
  width?: number;
  totalsLine?: number;
}

const TOTALS = /^(grand )?(totals?|sum|summe|gesamt(summe)?|totaal|totale|somme)\s*:?$/i;

function numberIn(cell: Cell | undefined, mark: 'point' | 'comma'): Decimal | undefined {
  const text = typeof cell === 'object' ? cell.number : parseNumber(cell ?? '')?.[mark];
  return text === undefined ? undefined : Decimal.from(text);
}

/**
 * Whether a last row holds totals. Its label is not enough, as a firm may be called Total: its
 * numbers must add up too.
 */
async function isTotalsRow(table: Table, { line, cells }: SheetRow): Promise<boolean> {
  const words = cells.filter(
    (cell) => isFilled(cell) && !numberIn(cell, 'point') && !numberIn(cell, 'comma'),
  );
  if (words.length !== 1 || !TOTALS.test(textOf(words[0]))) return false;
  const sums = cells.flatMap((cell, index) =>
    (['point', 'comma'] as const).flatMap((mark) => {
      const rest = numberIn(cell, mark);
      return rest?.units ? { index, mark, rest } : [];
    }),
  );
  for await (const rows of table.rows()) {
    for (const row of rows.filter((it) => it.line !== line))
      for (const sum of sums)
        sum.rest = sum.rest.minus(numberIn(row.cells[sum.index], sum.mark) ?? Decimal.ZERO);
  }
  return sums.some(({ rest }) => rest.round(2).units === 0n);
}

/** Reads the table once, and shows `see` every row but one of totals. */
export async function survey(
  table: Table,
  mostRows: number,
  see: (row: SheetRow) => void,
): Promise<Survey> {
  const tooMany = () => refusal('TOO_LARGE', (m) => m.imports.tooManyRows(mostRows));
  // One more line may be that of the totals.
  if (await table.sheet.hasMoreLines?.(table.headerLine + mostRows + 1)) throw tooMany();
  const found: Survey = { rows: 0, filled: [] };
  const widths = new Set<number>();
  const take = (row: SheetRow) => {
    if (++found.rows > mostRows) throw tooMany();
    widths.add(row.cells.length);
    for (const [index, cell] of row.cells.entries()) if (cell !== '') found.filled[index] = true;
    see(row);
  };
  let last: SheetRow | undefined;
  for await (const rows of table.rows()) {
    for (const row of rows) {
      if (last) take(last);
      last = row;
    }
  }
  if (last && found.rows > 1 && (await isTotalsRow(table, last))) found.totalsLine = last.line;
  else if (last) take(last);
  if (table.sheet.delimiter === undefined) return found;
  // A separator may trail the header alone, or every row but the header.
  const { headers } = table;
  const [only = 0] = widths;
  const isTrailing =
    widths.size === 1 &&
    only > headers.findLastIndex(Boolean) &&
    found.filled.length <= headers.length;
  return { ...found, width: isTrailing ? only : headers.length };
}
