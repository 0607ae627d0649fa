import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { TypstTemplate } from '../../core/model/document.ts';
import { quote, type Reporter, type Span } from '../reporter.ts';
import { kindOfPath, linksOutside } from './disk.ts';

// Typst is never shown the disk. It gets a template together with the files that the template names
// in quotes. So no value can lead it to another file, and a kept document can hold on to all of them.

const LARGEST_TEMPLATE_MB = 10;

/** Gives nothing if it has reported a fault at `span`. */
export type ReadTemplate = (path: string, span: Span) => TypstTemplate | undefined;

/** Such as `@preview/cetz:0.4.0`, which Typst would fetch from the network. */
const PACKAGE = /^[^/\n]*?\b(?:import|include)\s*"(@[^"\n]+)"/m;

/** Such as `.env` and `.ninefold`, or `..`, which leads out of the folder. */
const isPrivate = (path: string) => path.split('/').some((part) => part.startsWith('.'));

/** The paths that a Typst source may mean. One that ends in a slash stands for a folder's files. */
function pathsNamedIn(folder: string, path: string, source: string): string[] {
  return [...source.matchAll(/"([^"\n]{1,200})(?=")/g)].flatMap(([, written = '']) => {
    const named = posix.join(written.startsWith('/') ? '.' : posix.dirname(path), written);
    if (isPrivate(named)) return [];
    if (!named.endsWith('/') || kindOfPath(join(folder, named)) !== 'folder') return named;
    return readdirSync(join(folder, named)).map((name) => named + name);
  });
}

/** `watched` is given the path of each file whose change would matter. */
export function templateReader(
  folder: string,
  reporter: Reporter,
  watched: string[],
): ReadTemplate {
  const isOffered = (path: string) =>
    !isPrivate(path) && kindOfPath(join(folder, path)) === 'file' && !linksOutside(folder, path);

  return (main, span) => {
    watched.push(join(folder, main));
    if (!isOffered(main)) {
      const message = `There is no file ${quote(main)} inside the application's folder.`;
      return reporter.error(span, 'file-not-found', message, 'The path is read from that folder.');
    }
    const sources: TypstTemplate['sources'] = [];
    const paths = new Set([main]);
    let size = 0;
    for (const path of paths) {
      watched.push(join(folder, path));
      size += statSync(join(folder, path)).size;
      if (size > LARGEST_TEMPLATE_MB * 1024 * 1024) {
        const message = `${quote(main)} and the files that it names are larger than ${LARGEST_TEMPLATE_MB} MB.`;
        return reporter.error(span, 'too-large', message, 'Use smaller images.');
      }
      try {
        const bytes = readFileSync(join(folder, path));
        sources.push({ path, base64: bytes.toString('base64') });
        const source = path.endsWith('.typ') ? bytes.toString() : '';
        const [, wanted] = PACKAGE.exec(source) ?? [];
        if (wanted) {
          const message = `${quote(path)} imports the package ${quote(wanted)}, but templates use no network.`;
          const help = "Copy the package's files into the application's folder, and import those.";
          return reporter.error(span, 'faulty-template', message, help);
        }
        for (const other of pathsNamedIn(folder, path, source)) {
          if (isOffered(other)) paths.add(other);
          else if (/\.[a-z]{3,4}$/.test(other)) watched.push(join(folder, other));
        }
      } catch (error) {
        const message = `${quote(path)} cannot be read: ${(error as NodeJS.ErrnoException).code}.`;
        return reporter.error(span, 'unreadable-file', message);
      }
    }
    return { path: main, sources };
  };
}
