/** Writes a count as the application's locale does, which may differ within one language. */
export type CountFormat = (count: number) => string;

/** For languages with one singular and one plural: `counted(2, 'row', 'rows')`. */
export const countedBy = (format: CountFormat) => (count: number, one: string, many: string) =>
  `${format(count)} ${count === 1 ? one : many}`;
