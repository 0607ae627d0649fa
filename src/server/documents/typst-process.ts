import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { NodeCompiler } from '@myriaddreamin/typst-ts-node-compiler';
import type { TypstFault, TypstJob, TypstResult } from './typesetter.ts';

// The process in which Typst runs. See `typesetter.ts`.

const [memoryMb, ...fontPaths] = process.argv.slice(2);

/** Typst's root folder is this very file. Nothing on disk is inside it, so Typst finds only what it is given. */
const ROOT = fileURLToPath(import.meta.url);
const withoutRoot = (text: string) => text.replaceAll(join(ROOT, '/'), '');

const guard = new Worker(new URL('./typst-guard.js', import.meta.url), { workerData: memoryMb });
const [port] = await once(guard, 'message');
// Typst has no switch against fetching packages. Its only way out is a proxy that hangs up.
process.env.HTTPS_PROXY = `http://127.0.0.1:${port}`;
process.env.XDG_DATA_HOME = process.env.XDG_CACHE_HOME = ROOT;

const compiler = NodeCompiler.create({ workspace: ROOT, fontArgs: [{ fontPaths }] });

interface Reported {
  message: string;
  path: string;
  range: { start: { line: number; character: number } } | null;
  severity: number;
}

function faultOf({ message, path, range }: Reported): TypstFault {
  const { line = 0, character = 0 } = range?.start ?? {};
  return {
    message: withoutRoot(message),
    file: withoutRoot(path),
    line: line + 1,
    column: character + 1,
  };
}

/** The characters in an export's complaints about fonts. They are quoted twice, in Rust's way. */
function charactersIn(complaints: string): string[] {
  const quoted = complaints.matchAll(/the text `\\"(.*?)\\"` could not be displayed/gu);
  return [...new Set(Array.from(quoted, ([, text = '']) => text))].map((text) =>
    text.replace(/\\+u\{(\w+)\}/g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16))),
  );
}

function typeset({ files, main, seconds }: TypstJob): TypstResult {
  for (const [path, content] of files) compiler.mapShadow(join(ROOT, path), Buffer.from(content));
  const compiled = compiler.compile({ mainFilePath: join(ROOT, main), resetRead: true });
  const error = compiled.takeError();
  const document = compiled.result;
  if (!document) {
    const reported: Reported[] = error ? compiler.fetchDiagnostics(error) : [];
    return { faults: reported.filter(({ severity }) => severity === 1).map(faultOf) };
  }
  const exported = (pdfStandard?: string) => ({
    bytes: compiler.pdf(document, { pdfStandard, creationTimestamp: seconds }),
    pages: document.numOfPages,
  });
  try {
    // Only under an archival standard does Typst refuse a character that no font has.
    return exported('a-3b');
  } catch (refused) {
    const missing = charactersIn((refused as Error).message);
    // The standard also rules out some things that are fine to print, such as another PDF as an image.
    return missing.length > 0 ? { missing } : exported();
  }
}

process.on('message', (job: TypstJob) => {
  try {
    process.send?.(typeset(job));
  } catch (error) {
    const message = withoutRoot((error as Error).message);
    process.send?.({ faults: [{ message, file: job.main, line: 1, column: 1 }] });
  }
  compiler.resetShadow();
  compiler.evictCache(2);
});
process.on('disconnect', () => process.exit());
process.send?.('ready');
