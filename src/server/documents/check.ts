import type { Diagnostic } from '../../core/diagnostic.ts';
import { Refusal } from '../../core/errors.ts';
import type { PdfDocument, TypstTemplate } from '../../core/model/document.ts';
import type { Model } from '../../core/model/model.ts';
import { sampleData } from '../../engine/documents/sample.ts';
import type { TypstFault } from './typesetter.ts';

/** Faults that real values may well not cause. */
const OF_VALUES =
  /^(panicked|assertion failed|invalid (integer|float|decimal)|cannot divide by zero)|out of bounds|invalid digit/;

async function faultsOf(
  model: Model,
  folder: string,
  document: PdfDocument,
  template: TypstTemplate,
): Promise<TypstFault[]> {
  const { asWritten, layoutJob, requirePdf } = await import('./pdf.ts');
  const { typesetterFor } = await import('./typesetter.ts');
  try {
    const job = layoutJob(template, [await sampleData(model, document)], new Date().toISOString());
    const result = await typesetterFor(folder).run(job);
    if ('faults' in result) return result.faults.map((fault) => asWritten(fault, template));
    requirePdf(result);
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [{ message: error.message, file: template.path, line: 1, column: 1 }];
  }
}

function diagnosticOf({ message, ...place }: TypstFault, { sources }: TypstTemplate): Diagnostic {
  const source = sources.find(({ path }) => path === place.file)?.base64 ?? '';
  const lines = Buffer.from(source, 'base64').toString().trimEnd().split(/\r?\n/);
  const line = Math.min(place.line, lines.length);
  const mayPass = OF_VALUES.test(message);
  return {
    severity: mayPass ? 'warning' : 'error',
    code: 'faulty-template',
    message: `This template fails: ${message.replace(/\.$/, '')}.`,
    help: mayPass
      ? 'It was tried with sample values. Real ones may pass.'
      : 'A template gets `values`, `formatted`, `labels` and `qr`, and the files that it names in quotes.',
    ...place,
    line,
    excerpt: lines[line - 1]?.slice(0, 4000) ?? '',
    length: 1,
  };
}

/** Tries each template on sample values. Without templates, Typst is not even loaded. */
export async function checkTemplates(loaded: {
  model?: Model;
  folder: string;
}): Promise<Diagnostic[]> {
  const { model, folder } = loaded;
  const found = new Map<string, Diagnostic>();
  for (const document of model?.entities.flatMap(({ documents = [] }) => documents) ?? []) {
    if (!model || !('template' in document) || !document.template) continue;
    for (const fault of await faultsOf(model, folder, document, document.template))
      found.set(JSON.stringify(fault), diagnosticOf(fault, document.template));
  }
  return [...found.values()];
}
