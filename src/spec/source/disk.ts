import { isUtf8 } from 'node:buffer';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { SourceFile } from '../../core/model/model.ts';
import { encodingOf, iconv, WESTERN } from '../../encoding.ts';
import { quote, type Reporter, type Span, startOf } from '../reporter.ts';
import { cleanSource } from './clean.ts';

const MAX_FILE_BYTES = 2 * 1024 * 1024;

function decode(bytes: Buffer): { text: string; guessed: boolean } {
  const { encoding } = encodingOf(bytes);
  const text = encoding === 'UTF-8' ? bytes.toString() : iconv().decode(bytes, encoding);
  return { text, guessed: encoding === WESTERN };
}

/** Reads `path`, given from `folder`. A file that cannot be read is reported at `reportAt`. */
export function readSource(
  folder: string,
  path: string,
  reporter: Reporter,
  reportAt: Span = startOf({ path, text: '' }),
): SourceFile | undefined {
  const unreadable = (why: string) =>
    reporter.error(reportAt, 'unreadable-file', `${quote(path)} cannot be read: ${why}.`);
  let bytes: Buffer;
  try {
    const stats = statSync(join(folder, path));
    if (!stats.isFile()) return unreadable('it is not a file');
    if (stats.size > MAX_FILE_BYTES) {
      const message = `${quote(path)} is larger than ${MAX_FILE_BYTES / 1024 / 1024} MB.`;
      return reporter.error(reportAt, 'too-large', message, 'Split it, and use `include`.');
    }
    bytes = readFileSync(join(folder, path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') {
      return unreadable(code === 'EACCES' ? 'permission is denied' : String(code));
    }
    return reporter.error(
      reportAt,
      'file-not-found',
      `There is no file ${quote(path)} in ${folder}.`,
    );
  }
  const { text, guessed } = decode(bytes);
  const file = cleanSource({ path, text }, reporter);
  // A byte that fits no character, as in a file that was cut off, has become U+FFFD.
  const lost = isUtf8(bytes) ? -1 : (file?.text.indexOf('\uFFFD') ?? -1);
  if (file && lost >= 0 && !guessed) {
    const message = 'This file is not UTF-8 throughout, and this character could not be read.';
    const help = 'Type it again, and save the file as UTF-8.';
    reporter.warning({ file, start: lost, end: lost + 1 }, 'not-utf8', message, help);
  }
  if (file && guessed) {
    const start = Math.max(0, file.text.search(/\P{ASCII}/u));
    const message = 'This file is not UTF-8, and was read as Windows-1252.';
    const help = 'Check that its accented letters are right, and save it as UTF-8.';
    reporter.warning({ file, start, end: start + 1 }, 'not-utf8', message, help);
  }
  return file;
}

export function kindOfPath(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

/** Whether a symbolic link leads `path` out of `folder`. */
export function linksOutside(folder: string, path: string): boolean {
  try {
    const real = relative(realpathSync(folder), realpathSync(join(folder, path)));
    return real.split(sep)[0] === '..' || isAbsolute(real);
  } catch {
    return false;
  }
}
