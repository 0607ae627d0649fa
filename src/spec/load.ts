import { basename, dirname, join, resolve } from 'node:path';
import { type Allowance, applyAllowances } from '../core/allowances.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Model, Point, SourceFile } from '../core/model/model.ts';
import { POINTS } from '../core/model/names.ts';
import { buildModel, type Folder } from './build/model.ts';
import { whereKeyBelongs } from './keys/places.ts';
import { points } from './keys/specification.ts';
import { quote, Reporter, type Span, startOf } from './reporter.ts';
import { cleanSource } from './source/clean.ts';
import { kindOfPath, linksOutside, readSource } from './source/disk.ts';
import { gather, keyNode, type OpenFile } from './source/gather.ts';
import { templateReader } from './source/template-files.ts';

export interface LoadResult {
  /** Present only if no diagnostic is an error. */
  model?: Model;
  points: Point[];
  /** Their `file` is a path from `folder`. */
  diagnostics: Diagnostic[];
  /** What `allow` has yet to silence among the warnings of analysis. */
  allowances: Allowance[];
  /** The absolute paths that were read or looked for. */
  files: string[];
  folder: string;
}

export const MAIN_FILES = ['app.yaml', 'app.yml', 'app.md'];

/** Loads an application from its folder or its main file. Bad input gives diagnostics. */
export function loadSpecification(path: string): LoadResult {
  const reporter = new Reporter(whereKeyBelongs);
  const target = resolve(path);
  const isFolder = kindOfPath(target) === 'folder';
  const folder = isFolder ? target : dirname(target);
  const candidates = isFolder ? MAIN_FILES : [basename(target)];
  const present = candidates.filter((name) => kindOfPath(join(folder, name)));
  const files = (present.length > 0 ? present : candidates).map((name) => join(folder, name));
  const [name, rival] = present;
  const start = startOf({ path: name ?? candidates[0] ?? '', text: '' });

  let main: SourceFile | undefined;
  if (name === undefined) {
    const missing = isFolder ? `app.yaml or app.md in ${folder}` : `file or folder ${target}`;
    const help = 'Check the path, or start an application with `ninefold init DIR`.';
    reporter.error(start, 'file-not-found', `There is no ${missing}.`, help);
  } else if (rival) {
    const message = `This folder holds both ${name} and ${rival}.`;
    reporter.error(start, 'ambiguous-folder', message, 'Remove one, or name the file to use.');
  } else main = readSource(folder, name, reporter);

  function open(included: string, reportAt: Span): SourceFile | undefined {
    files.push(join(folder, included));
    if (!linksOutside(folder, included)) return readSource(folder, included, reporter, reportAt);
    const message = `${quote(included)} is a link that leads out of the application's folder.`;
    return reporter.error(reportAt, 'invalid-include', message);
  }

  function hasFile(own: string): boolean {
    const isThere = kindOfPath(join(folder, own)) === 'file';
    if (!isThere) files.push(join(folder, own));
    return isThere;
  }

  const readTemplate = templateReader(folder, reporter, files);
  return {
    ...load(main, open, reporter, { hasFile, readTemplate }),
    files: [...new Set(files)],
    folder,
  };
}

/** Loads from memory, the main file first. Nothing on disk is looked at. */
export function loadSources(sources: readonly SourceFile[]): LoadResult {
  const reporter = new Reporter(whereKeyBelongs);

  function open(path: string, reportAt: Span): SourceFile | undefined {
    const source = sources.find((candidate) => candidate.path === path);
    if (source) return cleanSource(source, reporter);
    return reporter.error(reportAt, 'file-not-found', `There is no file ${quote(path)}.`);
  }

  const path = sources[0]?.path ?? 'app.yaml';
  const main = open(path, startOf({ path, text: '' }));
  const unseen: Folder = { hasFile: () => true, readTemplate: (path) => ({ path, sources: [] }) };
  return { ...load(main, open, reporter, unseen), files: [], folder: '' };
}

function load(
  main: SourceFile | undefined,
  open: OpenFile,
  reporter: Reporter,
  folder: Folder,
): Pick<LoadResult, 'model' | 'points' | 'diagnostics' | 'allowances'> {
  if (!main) {
    const none = POINTS.map(({ number }) => ({ number, specified: false }));
    return { points: none, diagnostics: reporter.diagnostics(), allowances: [] };
  }
  const { root, complete, ...found } = gather(main, open, reporter);
  const draft = points.read(root, reporter, keyNode(main.path, root.span));
  const built = draft && complete ? buildModel(draft, reporter, folder) : undefined;
  const paths = found.sources.map((source) => source.path);
  const reported = applyAllowances(reporter.diagnostics(paths), reporter.allowances);
  if (!built || reporter.errorCount > 0) return { points: found.points, ...reported };
  // Going through JSON drops keys that are undefined, so the model equals its own stored copy.
  const model: Model = JSON.parse(JSON.stringify({ ...built, ...found }), (_key, value) =>
    Object.freeze(value),
  );
  return { model, points: found.points, ...reported };
}
