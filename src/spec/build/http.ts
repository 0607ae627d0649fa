import { splitTemplate, type TemplatePart } from '../../core/expression/template.ts';
import { describeType } from '../../core/expression/types.ts';
import type { HttpRequest, SecretTemplate } from '../../core/model/call.ts';
import type { http } from '../keys/calls.ts';
import { quote } from '../reporter.ts';
import { isNull, type Scalar, spanWithin } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, refuseKeys, type Scope } from './context.ts';
import { expressionWithin, FAULTY, reportProblems } from './expressions.ts';
import { payloadOf } from './payload.ts';
import { warnIfMeantAsTemplate } from './taken-as-text.ts';

const DEFAULT_TIMEOUT = 10_000;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const OWN_HEADERS =
  /^(host|connection|content-length|transfer-encoding|upgrade|expect|keep-alive|idempotency-key|webhook-(id|timestamp|signature))$/i;

export function buildHttp(scope: Scope, draft: ValueOf<typeof http>): HttpRequest {
  const { context } = scope;
  const method = draft.method ?? 'POST';
  if (method === 'GET') refuseKeys(context, draft, ['body'], 'with `GET`');
  if (draft.sign) checkVariableName(context, draft.sign, 'sign');
  if (draft.format === 'form' && draft.body && draft.body.kind !== 'mapping') {
    const message = 'With `format: form`, the body is a map from names to values.';
    context.reporter.error(draft.body.span, 'wrong-shape', message);
  }
  return {
    kind: 'http',
    method,
    url: draft.url ? urlOf(scope, draft.url) : [],
    headers: headersOf(scope, draft.headers ?? []),
    body: draft.body && !isNull(draft.body) ? payloadOf(scope, draft.body) : undefined,
    format: draft.format === 'form' ? 'form' : undefined,
    sign: draft.sign?.value,
    timeoutMilliseconds: draft.timeout ?? DEFAULT_TIMEOUT,
    attempts: draft.attempts,
  };
}

export function checkVariableName(
  { reporter }: Context,
  { value, span }: Scalar,
  key: string,
): void {
  if (VARIABLE_NAME.test(value)) return;
  const message = `\`${key}\` takes the name of an environment variable, and never the secret itself.`;
  reporter.error(span, 'invalid-value', message, 'Write it as in HOOK_SECRET.');
}

function secretTemplateOf(scope: Scope, scalar: Scalar): SecretTemplate {
  // A block scalar ends in a line break, which neither a URL nor a header can hold.
  const { parts, problems } = splitTemplate(scalar.value.trimEnd());
  reportProblems(scope, scalar, 0, problems);
  const template: SecretTemplate = problems.length > 0 ? [FAULTY] : [];
  for (const piece of parts.map((part) => pieceOf(scope, scalar, part))) {
    const last = template.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') template.splice(-1, 1, last + piece);
    else template.push(piece);
  }
  return template;
}

function pieceOf(scope: Scope, scalar: Scalar, part: TemplatePart): SecretTemplate[number] {
  const { kind, text, start } = part;
  if (kind === 'text') return text;
  const { reporter } = scope.context;
  const span = spanWithin(scalar, start, start + text.length);
  if (text.startsWith('env.') && VARIABLE_NAME.test(text.slice(4))) return { env: text.slice(4) };
  if (/(?<![\w.])env\b/.test(text.replace(/'[^']*'|"[^"]*"/g, ''))) {
    const message = 'A secret stands alone between its braces, as in `{{ env.NAME }}`.';
    return reporter.error(span, 'not-in-scope', message) ?? FAULTY;
  }
  const expression = expressionWithin(scope, scalar, [start, start + text.length]);
  const { root } = expression;
  if (root.kind === 'literal' && root.constant && root.type.kind !== 'duration') {
    return String(root.value);
  }
  if (!['list', 'line', 'object', 'file'].includes(root.type.kind)) return expression;
  const message = `A URL or a header cannot hold ${describeType(root.type)}.`;
  return reporter.error(span, 'type-mismatch', message) ?? FAULTY;
}

function urlOf(scope: Scope, scalar: Scalar): SecretTemplate {
  const template = secretTemplateOf(scope, scalar);
  if (template.includes(FAULTY)) return template;
  // To check the URL's form, put placeholders where variables and values from records will go.
  const sample = template
    .map((piece, index) => {
      if (typeof piece === 'string') return piece;
      if ('root' in piece) return '\0';
      const next = template[1];
      if (index > 0) return '1';
      const slashes = typeof next === 'string' && /^:?\/\//.exec(next)?.[0];
      if (!slashes) return 'https://host';
      return slashes === '//' ? 'https:' : 'https';
    })
    .join('');
  const { reporter } = scope.context;
  const help = 'Start with `https://host/`, `{{ A_CONSTANT }}/` or `{{ env.NAME }}/`.';
  if (/^(https?:\/*)?[^/?#]*\0/i.test(sample)) {
    const message =
      'Only literal text, `env` or a constant that is not editable may supply the origin of a URL.';
    reporter.error(scalar.span, 'invalid-url', message, help);
  } else if (!/^https?:\/\/[^/\s]\S*$/i.test(sample) || !URL.canParse(sample)) {
    reporter.error(scalar.span, 'invalid-url', 'This is not an http or https URL.', help);
  } else warnIfMeantAsTemplate(scope, scalar, true);
  return template;
}

function headersOf(scope: Scope, drafts: NamedDraft<Scalar>[]): HttpRequest['headers'] {
  const { reporter } = scope.context;
  const seen = new Set<string>();
  return drafts.flatMap(({ name: { value: name, span }, draft }) => {
    if (!HEADER_NAME.test(name)) {
      reporter.error(span, 'invalid-name', `${quote(name)} is not the name of a header.`);
    } else if (OWN_HEADERS.test(name)) {
      reporter.error(span, 'reserved-name', `The header ${quote(name)} is set for each request.`);
    } else if (seen.has(name.toLowerCase())) {
      reporter.error(span, 'duplicate-name', `The header ${quote(name)} is given twice.`);
    }
    seen.add(name.toLowerCase());
    if (!draft) return [];
    const value = secretTemplateOf(scope, draft);
    warnIfMeantAsTemplate(scope, draft, true);
    if (value.some((piece) => typeof piece === 'string' && /[^\t -~\u00a0-\u00ff]/.test(piece))) {
      const message = 'A header holds one line of Latin-1 text.';
      reporter.error(draft.span, 'invalid-value', message);
    }
    return [{ name, value }];
  });
}
