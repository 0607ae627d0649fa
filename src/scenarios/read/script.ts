import type { Model, SourceFile } from '../../core/model/model.ts';
import { type Reporter, startOf } from '../../spec/reporter.ts';
import { keyNode } from '../../spec/source/gather.ts';
import { parseYaml } from '../../spec/yaml/parse.ts';
import type { ValueOf } from '../../spec/yaml/shape.ts';
import type { Script } from '../scenario.ts';
import { demoKeys, scenarioKeys } from './keys.ts';
import type { ReadContext } from './names.ts';
import { peopleFrom } from './people.ts';
import { stepsFrom } from './steps.ts';

/** Checks a file against the model. Gives nothing if it has an error, after reporting them all. */
export function readScript(
  model: Model,
  folder: string,
  file: SourceFile,
  kind: 'scenarios' | 'demo',
  reporter: Reporter,
): Script | undefined {
  const root = parseYaml(file, reporter);
  const keys = kind === 'demo' ? demoKeys : scenarioKeys;
  const draft: ValueOf<typeof scenarioKeys> | undefined =
    root && keys.read(root, reporter, keyNode(file.path, startOf(file)));
  if (!draft) return undefined;
  const { constants, entities, roles } = model;
  const context = {
    reporter,
    constants,
    entities,
    roles,
    clockFields: new Set<never>(),
    hasFile: () => false,
  };
  const reading: ReadContext = { ...context, model, folder, names: new Map() };
  const people = peopleFrom(reading, draft.people);
  const setup = stepsFrom(reading, draft.setup);
  const scenarios = (draft.scenarios ?? []).map(({ name, draft: steps }) => ({
    name: name.value,
    span: name.span,
    steps: stepsFrom({ ...reading, names: new Map(reading.names) }, steps),
  }));
  for (const { span } of kind === 'demo' ? setup.filter((step) => step.kind === 'broken') : []) {
    reporter.error(span, 'invalid-value', '`broken` belongs in a scenario, not in a demo.');
  }
  if (reporter.errorCount > 0) return undefined;
  return { clock: draft.clock ? Date.parse(draft.clock) : undefined, people, setup, scenarios };
}
