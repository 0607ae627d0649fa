import type { Template } from '../../core/expression/tree.ts';
import { recordType, TEXT } from '../../core/expression/types.ts';
import { parseColor } from '../../core/model/brand.ts';
import { COLORS } from '../../core/model/names.ts';
import type { Screen } from '../../core/model/screen.ts';
import type { screen } from '../keys/screens.ts';
import { quote } from '../reporter.ts';
import { booleanOf, type Scalar } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { extend, refuseKeys } from './context.ts';
import { templateOf } from './expressions.ts';
import { ownFilePath } from './own-files.ts';
import { type Route, scopeOfRoute } from './routes.ts';
import { expressionAfterEquals, isExpression } from './values.ts';

// The keys that say how a screen of any kind is presented.

type Look = Pick<Screen, 'heading' | 'description' | 'menu' | 'plain' | 'embed' | 'logo' | 'color'>;

/** A title and a page take braces only on a screen with `params`. Elsewhere they are text. */
export function withValues(route: Route, text: Scalar | undefined): Template | undefined {
  const hasValues = route.variables.params && text?.value.includes('{{');
  return text && hasValues ? templateOf(scopeOfRoute(route), text) : undefined;
}

function colorOf(route: Route, color: Scalar): Look['color'] {
  if (isExpression(color)) return expressionAfterEquals(scopeOfRoute(route), color, TEXT);
  const message = `\`color\` takes "#rrggbb" or one of ${COLORS.join(', ')}, not ${quote(color.value)}.`;
  return (
    parseColor(color.value) ?? route.context.reporter.error(color.span, 'invalid-value', message)
  );
}

function logoOf(route: Route, logo: Scalar): Look['logo'] {
  return isExpression(logo)
    ? expressionAfterEquals(scopeOfRoute(route), logo, { kind: 'file' })
    : ownFilePath(route.context, 'logo', logo);
}

/** `entity` is that of a record screen. */
export function buildLook(route: Route, draft: ValueOf<typeof screen>, entity?: string): Look {
  const { description, menu, logo, color } = draft;
  if (draft.for?.every(({ value }) => value !== 'public')) {
    const help = 'Browsers keep a sign-in out of frames. Add `public` to `for`.';
    refuseKeys(route.context, draft, ['embed'], 'on a screen that is not for visitors', help);
  }
  const scope = extend(scopeOfRoute(route), entity ? { record: recordType(entity) } : {});
  const isListed = menu && booleanOf(menu);
  return {
    heading: withValues(route, draft.title),
    description: description && templateOf(scope, description),
    menu: isListed === true ? undefined : (isListed ?? menu?.value),
    plain: draft.plain || undefined,
    embed: draft.embed,
    logo: logo && logoOf(route, logo),
    color: color && colorOf(route, color),
  };
}
