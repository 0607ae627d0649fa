import { DATE, DATETIME, REQUEST, TEXT } from '../../core/expression/types.ts';
import type { Endpoint } from '../../core/model/endpoint.ts';
import { matchRoute, RESERVED_ROUTE } from '../../core/model/routes.ts';
import type { endpoint } from '../keys/endpoints.ts';
import type { screen } from '../keys/screens.ts';
import { positionOf, quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, chooseKey, refuseKeys, requireKey } from './context.ts';
import { buildEffect } from './effects.ts';
import { conditionOf } from './expressions.ts';
import { checkVariableName } from './http.ts';
import { ownFilePath } from './own-files.ts';
import { isExpression, valueFrom } from './values.ts';

type Drafts = NamedDraft<ValueOf<typeof screen>>[];

const SEGMENT = String.raw`/[\p{L}\d.][\p{L}\d._~-]*`;
const PLAIN_ROUTE = new RegExp(`^(${SEGMENT})+$`, 'u');
/** The first segment is fixed, so that no module can stand in for the API or the interface. */
const MODULE_ROUTE = new RegExp(`^${SEGMENT}(${SEGMENT}|/:[a-zA-Z]\\w*)*(/\\*)?$`, 'u');

const PAGE_KEYS = ['params', 'description', 'menu', 'plain', 'embed', 'logo', 'color'] as const;

function checkRoute(
  { reporter }: Context,
  { value, span }: Scalar,
  isModule: boolean,
  drafts: Drafts,
): void {
  const refuse = (message: string, help: string) =>
    reporter.error(span, 'invalid-route', message, help);
  const hidden = drafts.find(
    ({ name, draft }) => !draft?.keys.endpoint && matchRoute(value, name.value.replaceAll('%', '')),
  );
  if (RESERVED_ROUTE.test(value))
    refuse('Routes under /api, /_ and /healthz are reserved.', 'Choose another route.');
  else if (!(isModule ? MODULE_ROUTE : PLAIN_ROUTE).test(value))
    refuse(
      `${quote(value)} is not a route for this endpoint.`,
      'Write it as in /hooks/payments. With `module`, it may go on with `/:name` and end in `/*`.',
    );
  else if (hidden)
    refuse(
      `This endpoint would take the requests for the screen ${quote(hidden.name.value)}.`,
      'Give one of them another route.',
    );
}

function contentOf(context: Context, draft: ValueOf<typeof endpoint>) {
  if (chooseKey(context, draft, ['effects', 'module']) === 'module') {
    refuseKeys(context, draft, ['when', 'once'], 'together with `module`');
    return { module: draft.module ? ownFilePath(context, 'module', draft.module) : '' };
  }
  requireKey(context, draft, 'verify', '{ scheme: standard, secret: HOOK_SECRET }');
  const scope = { context, variables: { request: REQUEST, now: DATETIME, today: DATE } };
  if (draft.once && !isExpression(draft.once)) {
    const message = 'With a fixed `once`, only the very first request would count.';
    context.reporter.error(
      draft.once.span,
      'invalid-value',
      message,
      `Write ${quote(`=${draft.once.value}`)}.`,
    );
  }
  return {
    when: conditionOf(scope, draft.when),
    once: draft.once && isExpression(draft.once) ? valueFrom(scope, draft.once, TEXT) : undefined,
    effects: (draft.effects ?? []).flatMap((own) => buildEffect(scope, own) ?? []),
  };
}

export function buildEndpoints(context: Context, drafts: Drafts): Endpoint[] | undefined {
  const endpoints = drafts.flatMap(({ name, draft: owner }): Endpoint[] => {
    const draft = owner?.endpoint;
    if (!draft) return [];
    refuseKeys(
      context,
      owner,
      ['for'],
      'on an endpoint',
      'Use `verify`, or check the caller in the module.',
    );
    refuseKeys(context, owner, PAGE_KEYS, 'on an endpoint');
    checkRoute(context, name, draft.keys.module !== undefined, drafts);
    const { scheme, secret } = draft.verify ?? {};
    if (secret) checkVariableName(context, secret, 'secret');
    const verify = scheme && secret && { scheme, secret: secret.value };
    return [
      {
        route: name.value,
        position: positionOf(name.span),
        verify,
        ...contentOf(context, draft),
      },
    ];
  });
  // A route without parameters comes before one that it would also fit.
  const isOpen = ({ route }: Endpoint) => Number(/[:*]/.test(route));
  return endpoints.length > 0 ? endpoints.sort((a, b) => isOpen(a) - isOpen(b)) : undefined;
}
