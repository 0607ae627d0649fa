/** The start of a query's result. `isCut` says that the query had more rows. */
export interface FirstRows {
  rows: unknown[][];
  isCut: boolean;
}

/** A page ends early once its items hold this many characters. It always has its first item. */
export const LARGEST_PAGE = 4_000_000;

/** What a cell of any other kind than text is taken to weigh. */
const SMALL_CELL = 8;

/** Keeps rows as they arrive, until they hold `mostCharacters`. The first is kept whatever its size. */
export class RowCollector implements FirstRows {
  readonly rows: unknown[][] = [];
  isCut = false;
  private characters = 0;

  constructor(private readonly mostCharacters: number) {}

  /** Gives false once no further row is wanted. */
  add(cells: unknown[]): boolean {
    for (const cell of cells)
      this.characters += typeof cell === 'string' ? cell.length : SMALL_CELL;
    this.isCut = this.rows.length > 0 && this.characters > this.mostCharacters;
    if (!this.isCut) this.rows.push(cells);
    return !this.isCut;
  }
}
