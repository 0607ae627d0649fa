import { FieldFault } from '../../core/fields/field-fault.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Values } from '../../core/values/value.ts';
import type { Context } from '../../engine/context.ts';
import { resolve } from '../../engine/resolve.ts';
import { isSignOf, parseNumber } from '../cells/numbers.ts';
import { quoted } from '../sheet/sheet.ts';

/**
 * A cell such as `$20` names a currency. If its field takes the currency from another, the file
 * must give that one too, and the two must agree. `variables` holds the values read from the file.
 */
export async function currencyFault(
  context: Context,
  { currencyValue }: Field,
  text: string,
  variables: { record: Values; line: Values },
): Promise<FieldFault | undefined> {
  const sign = currencyValue && parseNumber(text)?.currency;
  if (!sign) return undefined;
  const [root, first = ''] = currencyValue.source.split('.');
  const isGiven = typeof variables[root === 'line' ? 'line' : 'record'][first] === 'string';
  const code = isGiven ? await resolve(context, currencyValue, variables, true) : null;
  if (typeof code !== 'string' || !/^[A-Z]{3}$/.test(code))
    return new FieldFault('WRONG_TYPE', (m) => m.imports.unknownCurrency(quoted(text)));
  if (isSignOf(sign, code)) return undefined;
  return new FieldFault('WRONG_TYPE', (m) => m.imports.otherCurrency(code, quoted(text)));
}
