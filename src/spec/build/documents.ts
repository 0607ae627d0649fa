import type { Expression } from '../../core/expression/tree.ts';
import { describeType, recordType, TEXT } from '../../core/expression/types.ts';
import type { Document, TypstTemplate } from '../../core/model/document.ts';
import type { Entity } from '../../core/model/entity.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { calendarEvent, document } from '../keys/documents.ts';
import { quote } from '../reporter.ts';
import type { ReadTemplate } from '../source/template-files.ts';
import type { Scalar } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, namedFrom, refuseKeys, resolve, type Scope, scopeOf } from './context.ts';
import { asShown, captionsOf } from './document-values.ts';
import type { EntityOutline } from './entity-outline.ts';
import { FAULTY, templateOf } from './expressions.ts';
import { leavesFolder, normalPath } from './own-files.ts';
import { payloadOf } from './payload.ts';
import { expressionAfterEquals, isExpression, valueFrom } from './values.ts';

type DocumentDraft = ValueOf<typeof document>;

export function addDocuments(
  context: Context,
  outlines: EntityOutline[],
  readTemplate: ReadTemplate,
): void {
  for (const { entity, draft: owner } of outlines) {
    const documents = (owner?.documents ?? []).flatMap(({ name, draft }) =>
      draft ? buildDocument(scopeOf(context, entity), entity, name, draft, readTemplate) : [],
    );
    if (documents.length > 0) entity.documents = documents;
  }
}

function buildDocument(
  scope: Scope,
  entity: Entity,
  name: Scalar,
  draft: DocumentDraft,
  readTemplate: ReadTemplate,
): Document {
  const { context } = scope;
  const transitions = entity.lifecycle?.transitions ?? [];
  const common = {
    ...namedFrom(name, draft),
    fileName: draft.name ? templateOf(scope, draft.name) : entity.title,
    keptOn: draft.keptOn?.flatMap(
      (it) => resolve(context, it, transitions, 'transition', entity.name)?.name ?? [],
    ),
  };
  if (draft.calendar) {
    refuseKeys(context, draft, ['template', 'values', 'qr'], 'beside `calendar`');
    return { ...common, kind: 'calendar', ...eventOf(scope, draft.calendar) };
  }
  const { keys } = draft;
  if (!(keys.values || keys.template || keys.qr || keys.calendar || draft.hasStrayKey)) {
    const help = 'Give `values` for a PDF, or `calendar` for an event.';
    context.reporter.error(name.span, 'missing-key', 'This document has no content.', help);
  }
  const entries = (draft.values ?? []).flatMap(({ name: key, draft: node }) =>
    node ? { key: key.value, value: asShown(scope, payloadOf(scope, node), node.span) } : [],
  );
  const values = { entries };
  return {
    ...common,
    kind: 'pdf',
    heading: draft.label ?? entity.label,
    template: draft.template && typstTemplate(context, draft.template, readTemplate),
    values,
    captions: captionsOf(context.entities, values, recordType(entity.name)),
    qr: (draft.qr ?? []).map(({ name: { value: code }, draft: text }) => ({
      name: code,
      label: nameInWords(code),
      value: text ? valueFrom(scope, text, TEXT) : FAULTY,
    })),
  };
}

function typstTemplate(
  { reporter }: Context,
  { value, span }: Scalar,
  readTemplate: ReadTemplate,
): TypstTemplate | undefined {
  const path = normalPath(value);
  if (leavesFolder(path) || !path.endsWith('.typ')) {
    const message = "`template` takes a .typ file inside the application's folder.";
    return reporter.error(span, 'invalid-value', message);
  }
  return readTemplate(path, span);
}

function eventOf(scope: Scope, draft: ValueOf<typeof calendarEvent>) {
  const start = draft.start ? momentOf(scope, draft.start) : FAULTY;
  const end = draft.end && momentOf(scope, draft.end);
  const isChecked = start !== FAULTY && end !== FAULTY;
  if (draft.end && isChecked && start.root.type.kind !== end?.root.type.kind) {
    const message = `\`end\` must be ${describeType(start.root.type)}, as \`start\` is.`;
    scope.context.reporter.error(draft.end.span, 'type-mismatch', message);
  }
  return {
    start,
    end,
    summary: draft.summary ? templateOf(scope, draft.summary) : [],
    location: draft.location && templateOf(scope, draft.location),
  };
}

function momentOf(scope: Scope, scalar: Scalar): Expression {
  const { reporter } = scope.context;
  if (!isExpression(scalar)) {
    const help = `Write ${quote(`=${scalar.value}`)}.`;
    reporter.error(scalar.span, 'invalid-value', 'This takes `=` and an expression.', help);
    return FAULTY;
  }
  const moment = expressionAfterEquals(scope, scalar);
  const { type } = moment.root;
  if (moment === FAULTY || type.kind === 'date' || type.kind === 'datetime') return moment;
  const message = `Expected a date or a time, but this is ${describeType(type)}.`;
  reporter.error(scalar.span, 'type-mismatch', message);
  return FAULTY;
}
