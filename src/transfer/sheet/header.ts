import { fold } from '../../core/values/text.ts';
import { isFilled, type SheetRow, textOf } from './sheet.ts';

/** Whether a cell's text is the name of something that is being looked for. */
export type Recogniser = (text: string) => boolean;

export const MOST_TITLE_ROWS = 50;

/** `Unit price`, `unit_price` and `UNITPRICE` are one name. */
export const nameKey = (text: string) => fold(text).replace(/[^\p{L}\p{N}]/gu, '');

const hasFigure = ({ cells }: SheetRow) => cells.some((cell) => /^\d/.test(textOf(cell)));

/** A line such as `Exported, 2024-03-01` can be nearly as full as a narrow table. */
function isRemark(row: SheetRow, next: SheetRow | undefined): boolean {
  if (!next || hasFigure(next)) return false;
  const isSetApart = next.line > row.line + 1 || hasFigure(row);
  return isSetApart && next.cells.filter(isFilled).length > row.cells.filter(isFilled).length;
}

/**
 * The header is the row with the most known names. Short of two, it is the first row that is about
 * as full as the table, which a title is not.
 */
export function findHeader(
  rows: SheetRow[],
  recognises: Recogniser,
): { index: number; known: number } {
  const scores = rows.slice(0, MOST_TITLE_ROWS).map((row, index) => {
    const texts = [...new Set(row.cells.filter(isFilled).map(textOf))];
    return { row, index, filled: texts.length, known: texts.filter(recognises).length };
  });
  const best = (key: 'filled' | 'known') => Math.max(0, ...scores.map((score) => score[key]));
  const [widest, mostKnown] = [best('filled'), best('known')];
  const named = scores.find(({ known }) => known === mostKnown);
  const full = scores.find(
    ({ row, index, filled }) => filled > widest / 2 && !isRemark(row, rows[index + 1]),
  );
  if (!named || !full) return { index: 0, known: 0 };
  const isOnlyName = mostKnown === 1 && named.index < full.index && full.index === 1;
  return mostKnown >= 2 || isOnlyName ? named : full;
}
