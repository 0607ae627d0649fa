import { renderSVG } from 'uqr';
import { Refusal, refusal } from '../../core/errors.ts';
import { brandColor } from '../../core/model/brand.ts';
import type { TypstTemplate } from '../../core/model/document.ts';
import type { PdfData } from '../../engine/documents/fixed.ts';
import { DEFAULT_LAYOUT } from './default-layout.ts';
import type { Pdf, TypstFault, TypstJob, TypstResult } from './typesetter.ts';

// A template becomes the body of a function, which the main file calls for each record. The values
// reach it as JSON, so nothing in them is ever read as Typst.

/** No template can name a file that starts with a dot, so these never clash with the author's. */
const [MAIN, DATA, TEMPLATE_NAME] = ['.main.typ', '.data.json', '.layout.typ'];

/** It has no line break, so that a fault keeps its line. */
const OPENING =
  '#let render(values: (:), formatted: (:), labels: (:), numbers: (), qr: (:), about: (:), batch: (), position: 0) = [';

const mainFile = (template: string) => `
#import ${JSON.stringify(template)}: render
#let batch = json("${DATA}").map(record => {
  let qr = record.qr.pairs().map(((name, svg)) => (name, if svg != none { bytes(svg) }))
  (..record, qr: qr.to-dict())
})
#let (name, language, region) = batch.first().about
#set document(title: if batch.len() == 1 { name })
#set text(lang: language, region: region)
#for (position, record) in batch.enumerate() {
  pagebreak(weak: true)
  if position > 0 { counter(page).update(1) }
  render(..record, batch: batch, position: position)
}
`;

function qrCode({ label, text }: PdfData['qr'][number]): string | null {
  try {
    return text ? renderSVG(text, { ecc: 'M', border: 4, pixelSize: 1 }) : null;
  } catch {
    throw refusal('TOO_LARGE', (m) => m.documents.qrTooLong(label));
  }
}

function forTemplate({ qr, about, labels, ...data }: PdfData) {
  const { language, region = '' } = new Intl.Locale(about.locale);
  return {
    ...data,
    labels: {
      ...Object.fromEntries(qr.map(({ name, label }) => [`qr.${name}`, label])),
      ...labels,
    },
    qr: Object.fromEntries(qr.map((code) => [code.name, qrCode(code)])),
    about: {
      ...about,
      color: brandColor(about.color),
      language,
      region: /^[A-Z]{2}$/.test(region) ? region : null,
    },
  };
}

/** Control characters other than line breaks and tabs have no shape in any font. */
const printable = (_: string, value: unknown) =>
  typeof value === 'string' ? value.replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, '') : value;

const secondsOf = (time: string) => Math.floor(Date.parse(time) / 1000);

/** The job that lays out these records, one after another. */
export function layoutJob(
  template: TypstTemplate | undefined,
  records: PdfData[],
  at: string,
): TypstJob {
  const files: TypstJob['files'] = new Map(
    template?.sources.map(({ path, base64 }) => [path, Buffer.from(base64, 'base64')]),
  );
  const path = template?.path ?? TEMPLATE_NAME;
  const source = template ? files.get(path)?.toString() : DEFAULT_LAYOUT;
  if (source !== undefined) files.set(path, `${OPENING}${source.replace(/^\uFEFF/, '')}\n]`);
  files.set(DATA, JSON.stringify(records.map(forTemplate), printable));
  files.set(MAIN, mainFile(path));
  return { files, main: MAIN, seconds: secondsOf(at) };
}

/** The job that puts the pages of finished PDFs into one, as they are. */
export function mergeJob(parts: Pdf[], at: string): TypstJob {
  const files: TypstJob['files'] = new Map(parts.map(({ bytes }, part) => [`${part}.pdf`, bytes]));
  const pages = parts.map(
    ({ pages }, part) => `#for at in range(${pages}) { page(image("${part}.pdf", page: at + 1)) }`,
  );
  files.set(MAIN, ['#set page(width: auto, height: auto, margin: 0pt)', ...pages].join('\n'));
  return { files, main: MAIN, seconds: secondsOf(at) };
}

/** A fault at its place in the author's own files. */
export function asWritten(fault: TypstFault, template: TypstTemplate | undefined): TypstFault {
  const message = /^failed to (download|load) package|^package not found/.test(fault.message)
    ? "packages are not available; copy the files into the application's folder"
    : fault.message.replace(/, hints: .*/s, '');
  if (template && !template.sources.some(({ path }) => path === fault.file))
    return { message, file: template.path, line: 1, column: 1 };
  const isShifted = fault.file === template?.path && fault.line === 1;
  return {
    ...fault,
    message,
    column: Math.max(1, fault.column - (isShifted ? OPENING.length : 0)),
  };
}

/** The template is at fault, and neither a limit nor a font. */
export const isTemplateFault = (error: unknown) =>
  error instanceof Refusal && error.code === 'INTERNAL';

const described = (text: string) =>
  `“${text}” (U+${text.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')})`;

export function requirePdf(result: TypstResult, template?: TypstTemplate): Pdf {
  if ('bytes' in result) return result;
  if ('missing' in result) {
    const characters = result.missing.slice(0, 10).map(described).join(', ');
    throw refusal('INVALID', (m) => m.documents.noFont(characters));
  }
  const { file, line, message } = asWritten(result.faults[0] as TypstFault, template);
  throw refusal('INTERNAL', (m) =>
    m.documents.faultyTemplate(`${file}:${line}`, message.slice(0, 300)),
  );
}
