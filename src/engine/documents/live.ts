import type { Actor } from '../../core/access/actor.ts';
import { byKind } from '../../core/kinds.ts';
import { DOCUMENT_FORMATS, type Document } from '../../core/model/document.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Row } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { ReaderView } from '../read/render.ts';
import { eventUid, type FixedCalendar, type FixedDocument, type FixedPdf } from './fixed.ts';
import { bothForms, frameOf } from './values.ts';

const LONGEST_NAME = 150;

interface Reading {
  reader: Context;
  view: ReaderView;
  record: Row;
  /** The file's name without its extension. */
  name: string;
}

const contentOf = byKind<Document, Promise<FixedPdf | FixedCalendar>, [Reading]>({
  async pdf(document, { reader, view, name }) {
    const forms = await bothForms(reader, document.values, (leaf, more) => view.value(leaf, more));
    const qr = [];
    for (const { value, ...code } of document.qr)
      qr.push({ ...code, text: String((await view.value(value)) ?? '') });
    const data = { ...forms, ...frameOf(reader.app.model, document, name), qr };
    return { kind: 'pdf', template: document.template, data };
  },
  async calendar(document, { reader, view, record }) {
    const start = (await view.value(document.start)) as string | null;
    if (start === null) return { kind: 'calendar', event: null };
    const event = {
      uid: eventUid(record.id, document.name),
      sequence: Number(record.version),
      // The reader may not be allowed `updatedAt`, and the sequence tells versions apart.
      changedAt: reader.now,
      start,
      end: document.end ? ((await view.value(document.end)) as string | null) : null,
      summary: await view.text(document.summary),
      location: document.location && (await view.text(document.location)),
    };
    return { kind: 'calendar', event };
  },
});

/** Without folders, and the control and direction marks that could disguise an extension. */
export function cleanFileName(written: string): string {
  const plain = written.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '').replace(/[/\\]/g, '-');
  return [...plain.trim()].slice(0, LONGEST_NAME).join('');
}

/** A document as the record is now. Undefined if the reader cannot read the record. */
export async function fixLive(
  context: Context,
  actor: Actor,
  entity: Entity,
  record: Row,
  document: Document,
): Promise<FixedDocument | undefined> {
  const view = await ReaderView.of(context, actor, { entity, record });
  if (!view.canRead) return undefined;
  const { extension } = DOCUMENT_FORMATS[document.kind];
  const written = await view.text(document.fileName);
  const stem = written.toLowerCase().endsWith(extension)
    ? written.slice(0, -extension.length)
    : written;
  const name = cleanFileName(stem) || cleanFileName(entity.label);
  const content = await contentOf(document, { reader: { ...context, actor }, view, record, name });
  return { ...content, fileName: name + extension, at: context.now };
}
