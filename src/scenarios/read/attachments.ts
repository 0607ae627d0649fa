import { readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { quote } from '../../spec/reporter.ts';
import { kindOfPath, linksOutside } from '../../spec/source/disk.ts';
import type { Mapping, Scalar } from '../../spec/yaml/node.ts';
import type { Given } from '../scenario.ts';
import type { ReadContext } from './names.ts';

const HELP = "A file is given by its path from the application's folder.";

export function attachmentFrom({ folder, reporter }: ReadContext, node: Scalar): Given | undefined {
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

/** A file that is written out, so that a scenario needs nothing beside it. */
export function inlineFileFrom(
  { reporter }: ReadContext,
  { entries, span }: Mapping,
): Given | undefined {
  const [name, text, base64] = ['name', 'text', 'base64'].map((wanted) => {
    const node = entries.find(({ key }) => key.value === wanted)?.value;
    return node?.kind === 'scalar' ? node.value : undefined;
  });
  const content = text ?? base64;
  if (!name || content === undefined || entries.length > 2) {
    const message = 'A file that is written out has a `name`, and either `text` or `base64`.';
    return reporter.error(span, 'wrong-shape', message);
  }
  if (base64 && !/^[A-Za-z0-9+/\s]*={0,2}\s*$/.test(base64)) {
    return reporter.error(span, 'invalid-value', `${quote(base64)} is not Base64.`);
  }
  return {
    kind: 'file',
    name,
    bytes: Buffer.from(content, text === undefined ? 'base64' : 'utf8'),
  };
}
