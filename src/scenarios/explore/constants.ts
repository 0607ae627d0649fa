import { personOf } from '../../core/access/actor.ts';
import { constantsEditableBy } from '../../core/model/editable-constants.ts';
import type { Move, Persona } from '../scenario.ts';
import { type Choice, type SearchContext, valueSourceOf } from './chooser.ts';
import { FormFiller } from './forms.ts';

/** One of the people gives a constant that they edit some value within its bounds. */
export async function constantEdit(
  searchContext: SearchContext,
  people: Persona[],
): Promise<Choice | undefined> {
  const { sandbox, random } = searchContext;
  const options = [];
  for (const { name: as } of people) {
    const roles = personOf(await sandbox.actorFor(as))?.roles;
    options.push(
      ...constantsEditableBy(sandbox.app.model, roles).map((constant) => ({ as, constant })),
    );
  }
  const option = random.pick(options);
  if (!option) return undefined;
  const { as, constant } = option;
  const [entry] = new FormFiller(valueSourceOf(searchContext), () => []).form([constant.field]);
  if (!entry) return undefined;
  const isList = constant.type.kind === 'list';
  const value = isList ? { kind: 'list' as const, items: [entry.value] } : entry.value;
  const move: Move = { kind: 'setConstant', as, constant: constant.name, value };
  return { move };
}
