import { refusal } from '../../core/errors.ts';
import type { OfKind } from '../../core/kinds.ts';
import { DOCUMENT_FORMATS, findDocument, typstTemplateOf } from '../../core/model/document.ts';
import { timeText } from '../../core/values/time.ts';
import type { Batch } from '../../engine/documents/fix.ts';
import type { FixedDocument } from '../../engine/documents/fixed.ts';
import { transact } from '../../engine/revision.ts';
import type { Caller } from '../../store/database.ts';
import { type DocumentKey, documentsTable } from '../../store/tables/documents.ts';
import type { Site } from '../site.ts';
import { calendarFile } from './calendar.ts';
import { isTemplateFault, layoutJob, mergeJob, requirePdf } from './pdf.ts';
import { type Pdf, RENDER_LIMITS, typesetterFor } from './typesetter.ts';

// Import this module with `import()` when a document is wanted, so that its libraries cost other
// applications nothing.

export interface RenderedDocument {
  name: string;
  /** Its media type. */
  type: string;
  bytes: Buffer;
}

/** `caller` gets a fair share of the processes that render. */
type Where = Pick<Site, 'app' | 'folder'> & { caller?: Caller };
type FixedPdf = OfKind<FixedDocument, 'pdf'>;

async function layOut({ folder, caller }: Where, documents: FixedPdf[]): Promise<Pdf> {
  const [{ template, at }] = documents as [FixedPdf];
  const records = documents.map(({ data }) => data);
  const result = await typesetterFor(folder).run(layoutJob(template, records, at), caller);
  return requirePdf(result, template);
}

async function renderAnew(where: Where, fixed: FixedDocument): Promise<Pdf> {
  if (fixed.kind === 'pdf') return layOut(where, [fixed]);
  if (!fixed.event) throw refusal('NOT_FOUND', (m) => m.documents.noStart);
  return { bytes: calendarFile([fixed.event]), pages: 0 };
}

/** A kept document's file, which is rendered and stored if that is still to do. Undefined if it is gone. */
export async function keptFile(where: Where, key: DocumentKey): Promise<Pdf | undefined> {
  const row = await documentsTable.byKey(where.app.database, key);
  if (!row) return undefined;
  if (row.bytes) return { bytes: row.bytes, pages: Number(row.pages) };
  const fixed: FixedDocument = JSON.parse(row.fixed);
  const file = await renderAnew(where, fixed).catch((error) => {
    // A template that fails on these values always will. Only a mended one can give the document.
    if (fixed.kind !== 'pdf' || !isTemplateFault(error)) throw error;
    const template = typstTemplateOf(findDocument(where.app.model, row.entity, row.name));
    return layOut(where, [{ ...fixed, template }]);
  });
  const values = JSON.stringify({ ...fixed, template: undefined });
  await transact(where.app, (transaction) =>
    documentsTable.finish(transaction, row, { ...file, fixed: values }),
  );
  // Another process may have finished first, and its file is the one that stands.
  return keptFile(where, key);
}

async function fileOf(where: Where, fixed: FixedDocument): Promise<Pdf> {
  const file = await (fixed.kept ? keptFile(where, fixed.kept) : renderAnew(where, fixed));
  if (file) return file;
  throw refusal('NOT_FOUND', (m) => m.documents.gone);
}

/** Throws a refusal that says why, if the document cannot be made. */
export async function renderDocument(
  where: Where,
  fixed: FixedDocument,
): Promise<RenderedDocument> {
  const { bytes } = await fileOf(where, fixed);
  return {
    name: fixed.fileName,
    type: DOCUMENT_FORMATS[fixed.kind].type,
    bytes: Buffer.from(bytes),
  };
}

/** Live documents that follow one another are laid out together. Kept ones come as they are. */
async function pdfOfAll(where: Where, documents: FixedPdf[]): Promise<Uint8Array> {
  const runs: FixedPdf[][] = [];
  for (const document of documents) {
    const run = runs.at(-1);
    if (run && !run[0]?.kept && !document.kept) run.push(document);
    else runs.push([document]);
  }
  const parts: Pdf[] = [];
  const { fileMb, seconds } = RENDER_LIMITS;
  const deadline = Date.now() + seconds * 1000;
  let size = 0;
  for (const run of runs) {
    if (Date.now() > deadline) throw refusal('TOO_LARGE', (m) => m.documents.tooSlow(seconds));
    const part = await (run[0]?.kept ? fileOf(where, run[0]) : layOut(where, run));
    parts.push(part);
    size += part.bytes.length;
    if (size > fileMb * 1024 * 1024)
      throw refusal('TOO_LARGE', (m) => m.documents.tooLarge(fileMb));
  }
  if (!parts[0]) throw refusal('NOT_FOUND', (m) => m.documents.noRecords);
  if (parts.length === 1) return parts[0].bytes;
  const job = mergeJob(parts, timeText(where.app.clock()));
  return requirePdf(await typesetterFor(where.folder).run(job, where.caller)).bytes;
}

export async function renderBatch(where: Where, batch: Batch): Promise<RenderedDocument> {
  const { kind, fileName, documents } = batch;
  const pdfs = documents.filter((it) => it.kind === 'pdf');
  const events = documents.flatMap((it) => (it.kind === 'calendar' && it.event) || []);
  const bytes = kind === 'pdf' ? await pdfOfAll(where, pdfs) : calendarFile(events);
  return { name: fileName, type: DOCUMENT_FORMATS[kind].type, bytes: Buffer.from(bytes) };
}
