import {
  DATE_ORDERS,
  DECIMAL_MARKS,
  type FileChoices,
  type ImportProgress,
} from '../core/api/transfer.ts';
import { UsageError } from './command.ts';

// What the commands that read a spreadsheet have in common.

export const FILE_OPTIONS = {
  sheet: { value: 'NAME', help: 'The sheet of a workbook to read' },
  encoding: { value: 'NAME', help: 'The encoding of a CSV file, such as Windows-1250' },
  dates: {
    value: 'dmy|mdy',
    help: 'Whether day or month comes first, where the file leaves doubt',
  },
  decimal: { value: 'point|comma', help: 'The decimal mark, where the file leaves doubt' },
};

export function oneOf<Word extends string>(
  option: string,
  given: string | undefined,
  words: readonly Word[],
): Word | undefined {
  const word = words.find((it) => it === given);
  if (word || given === undefined) return word;
  throw new UsageError(`--${option} is one of ${words.join(', ')}.`);
}

export function fileChoices(
  options: Partial<Record<keyof typeof FILE_OPTIONS, string>>,
): FileChoices {
  return {
    sheet: options.sheet,
    encoding: options.encoding,
    dates: oneOf('dates', options.dates, DATE_ORDERS),
    decimal: oneOf('decimal', options.decimal, DECIMAL_MARKS),
  };
}

/** One line that is redrawn on a terminal, and a new one every few seconds in a log. */
export async function withProgress<Result>(
  work: (onProgress: (progress: ImportProgress) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let shownAt = Date.now();
  try {
    return await work(({ done, total }) => {
      if (Date.now() - shownAt < (stderr.isTTY ? 100 : 5000)) return;
      shownAt = Date.now();
      const text = `${done} of ${total} rows (${Math.floor((100 * done) / total)}%)`;
      stderr.write(stderr.isTTY ? `\r${text}` : `${text}\n`);
    });
  } finally {
    if (stderr.isTTY) stderr.write('\r\x1b[K');
  }
}
