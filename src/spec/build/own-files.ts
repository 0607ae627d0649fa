import { posix } from 'node:path';
import { LOGO_TYPES } from '../../core/model/brand.ts';
import { quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { Context } from './context.ts';

/** The endings that each key takes. */
const ENDINGS = {
  module: ['js', 'mjs', 'cjs', 'ts', 'mts'],
  component: ['tsx', 'jsx', 'ts', 'js'],
  widget: ['tsx', 'jsx', 'ts', 'js'],
  logo: Object.keys(LOGO_TYPES),
};

/** A written path with forward slashes and no needless steps. */
export const normalPath = (written: string) => posix.normalize(written.replaceAll('\\', '/'));

export const leavesFolder = (path: string) => /^(\/|\.\.\/|[a-z]+:)/i.test(path);

/** The path of a file inside the application's folder. */
export function ownFilePath(
  { reporter, hasFile }: Context,
  key: keyof typeof ENDINGS,
  { value, span }: Scalar,
): string {
  const path = normalPath(value);
  const endings = ENDINGS[key].map((ending) => `.${ending}`);
  if (leavesFolder(path) || !endings.includes(posix.extname(path).toLowerCase())) {
    const choice = `${endings.slice(0, -1).join(', ')} or ${endings.at(-1)}`;
    const message = `\`${key}\` takes a ${choice} file inside the application's folder.`;
    reporter.error(span, 'invalid-value', message);
  } else if (!hasFile(path)) {
    const help = "The path is read from the application's folder.";
    reporter.error(span, 'file-not-found', `There is no file ${quote(path)}.`, help);
  }
  return path;
}
