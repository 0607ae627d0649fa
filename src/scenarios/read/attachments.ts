import { readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { quote } from '../../spec/reporter.ts';
import { kindOfPath, linksOutside } from '../../spec/source/disk.ts';
import type { Scalar } from '../../spec/yaml/node.ts';
import type { Given } from '../scenario.ts';
import type { Reading } from './names.ts';

const HELP = "A file is given by its path from the application's folder.";

export function attachmentFrom({ folder, reporter }: Reading, node: Scalar): Given | undefined {
  const { value: path, span } = node;
  if (isAbsolute(path) || linksOutside(folder, path)) {
    const message = `${quote(path)} is not within the application's folder.`;
    return reporter.error(span, 'invalid-value', message, HELP);
  }
  if (kindOfPath(join(folder, path)) !== 'file') {
    return reporter.error(span, 'file-not-found', `There is no file ${quote(path)}.`, HELP);
  }
  try {
    return { kind: 'file', name: basename(path), bytes: readFileSync(join(folder, path)) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return reporter.error(span, 'unreadable-file', `${quote(path)} cannot be read: ${code}.`);
  }
}
