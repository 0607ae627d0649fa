import { editableConstantsOf } from '../../core/model/editable-constants.ts';
import { findNamed } from '../../core/model/model.ts';
import { suggestion } from '../../core/suggest.ts';
import { requireKey } from '../../spec/build/context.ts';
import { quote } from '../../spec/reporter.ts';
import type { Given, Request } from '../scenario.ts';
import type { StepDraft } from './keys.ts';
import type { ReadContext } from './names.ts';
import { fieldValueFrom } from './values.ts';

export function constantEditFrom(
  reading: ReadContext,
  draft: StepDraft,
  common: Pick<Request, 'as' | 'error'>,
): Request | undefined {
  requireKey(reading, draft, 'value', '10');
  const { setConstant: name, value: node } = draft;
  if (!name || !node) return undefined;
  const constants = editableConstantsOf(reading.model);
  const constant = findNamed(constants, name.value);
  if (!constant) {
    const message = `The specification has no editable constant ${quote(name.value)}.`;
    const names = constants.map((it) => it.name);
    const help = suggestion(name.value, names) ?? 'A constant is editable if it has `editableBy`.';
    return reading.reporter.error(name.span, 'unknown-name', message, help);
  }
  const itemFrom = (item: typeof node) =>
    fieldValueFrom(reading, item, constant.field, common.error);
  const value: Given =
    constant.type.kind === 'list'
      ? { kind: 'list', items: (node.kind === 'sequence' ? node.items : [node]).map(itemFrom) }
      : itemFrom(node);
  return { kind: 'setConstant', ...common, constant: constant.name, value };
}
