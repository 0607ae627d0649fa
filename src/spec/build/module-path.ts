import { posix } from 'node:path';
import { quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { Context } from './context.ts';

export type HasFile = (path: string) => boolean;

export function modulePathOf(
  { reporter }: Context,
  { value, span }: Scalar,
  hasFile: HasFile,
): string {
  const module = posix.normalize(value.replaceAll('\\', '/'));
  if (/^(\/|\.\.\/|[a-z]+:)/i.test(module) || !/\.([cm]?js|m?ts)$/.test(module)) {
    const message =
      "`module` takes a .js, .mjs, .cjs, .ts or .mts file inside the application's folder.";
    reporter.error(span, 'invalid-value', message);
  } else if (!hasFile(module)) {
    const help = "The path is read from the application's folder.";
    reporter.error(span, 'file-not-found', `There is no file ${quote(module)}.`, help);
  }
  return module;
}
