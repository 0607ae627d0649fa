import type { Block } from '../../../core/api/handbook.ts';
import { isNullLiteral } from '../../../core/expression/coerce.ts';
import { traitsOfEffect } from '../../../core/model/effect-kinds.ts';
import { effectsEndpoints } from '../../../core/model/endpoint.ts';
import type { Entity } from '../../../core/model/entity.ts';
import {
  allEffects,
  type Branch,
  type Effect,
  type ErasedPart,
  hasStates,
  type Lifecycle,
  type State,
  type Transition,
  WRITE_EVENTS,
} from '../../../core/model/lifecycle.ts';
import { getNamed } from '../../../core/model/model.ts';
import { nameInWords } from '../../../core/model/names.ts';
import { type Book, fill, lines, paragraphs, table, under } from '../book.ts';
import { conditionInWords, type Setting, templateInWords, valueInWords } from '../clauses.ts';
import { stateDiagram } from '../diagrams.ts';
import { amountInWords, durationInWords } from '../phrases.ts';

const statesOf = (entity: Entity, names: string[]) =>
  names.map((name) => getNamed(entity.lifecycle?.states ?? [], name).label);

/** In one person's part, `user` is "you" only in a step that they can take. */
const settingOf = (book: Book, entity: Entity, { name, input }: Transition) => ({
  input,
  addressed: book.reader !== undefined && book.may(entity.name, name),
});

function targets(book: Book, entity: Entity, branches: Branch[], step?: Transition): string {
  const words = book.words.lifecycles;
  const setting = step && settingOf(book, entity, step);
  const isUntold = step && step.input.length > 0 && !book.may(entity.name, step.name);
  if (isUntold) {
    const names = [...new Set(branches.map(({ state }) => state))];
    return book.quoted(statesOf(entity, names), 'disjunction');
  }
  return branches
    .map(({ when, state }, index) => {
      const label = book.quoted(statesOf(entity, [state]));
      if (when) return fill(words.branch, label, conditionInWords(book, when, setting));
      return index > 0 ? fill(words.otherwise, label) : label;
    })
    .join('; ');
}

function actors(book: Book, entity: Entity, { name, after, at, every, once, auto }: Transition) {
  const { roles, calls, entities } = book.model;
  const words = book.words.lifecycles;
  const granted = roles.filter(({ grants }) =>
    grants.some((grant) => grant.entity === entity.name && grant.can.includes(name)),
  );
  const isReply = calls
    .flatMap(({ triggers }) => triggers.filter((trigger) => trigger.entity === entity.name))
    .some(({ success, failure }) => [success?.transition, failure?.transition].includes(name));
  const fires = (it: Effect) => it.entity === entity.name && traitsOfEffect(it).transition === name;
  const isEffect = entities.flatMap(({ lifecycle }) => allEffects(lifecycle)).some(fires);
  const period =
    every &&
    ('months' in every
      ? amountInWords(book, every.months, 'month')
      : durationInWords(book, every.milliseconds));
  const found = lines(
    granted.map(({ label }) => label).join(', '),
    after && fill(hasStates(entity) ? words.after : words.afterCreation, valueInWords(book, after)),
    at && fill(words.at, valueInWords(book, at)),
    period && fill(words.every, period),
    once && words.once,
    auto && words.auto,
    isReply && words.reply,
    isEffect && words.effect,
    effectsEndpoints(book.model).some(({ effects }) => effects.some(fires)) && words.endpoint,
  );
  return found.length > 0 ? found : [words.nobody];
}

/** What an effect empties, if it erases only a part of its records. */
function erasedInWords(book: Book, entity: Entity, part: ErasedPart): string {
  const words = book.words.lifecycles;
  const labels = book.fieldLabels(entity, part.fields);
  if (part.comments) labels.push(words.comments);
  return labels.length > 0 ? fill(words.eraseOnly, book.quoted(labels)) : words.eraseSome;
}

function effectInWords(book: Book, effect: Effect, setting: Setting): string {
  const words = book.words.lifecycles;
  const entity = book.entity(effect.entity);
  const { action, target, transition } = traitsOfEffect(effect);
  const records = target ? valueInWords(book, target, setting) : book.quoted([entity.plural]);
  const values = effect.values.flatMap(({ field, value }) => {
    const input = transition && book.may(entity.name, transition) ? [nameInWords(field)] : [];
    return (transition ? input : book.fieldLabels(entity, [field])).map((label) =>
      fill(words.effectValue, book.quoted([label]), valueInWords(book, value, setting)),
    );
  });
  const parts = lines(
    fill(words[effect.kind], records, book.quoted([book.actionLabel(entity, action)])),
    'part' in effect && effect.part && erasedInWords(book, entity, effect.part),
    effect.each && fill(words.each, valueInWords(book, effect.each, setting)),
    effect.when && fill(words.effectIf, conditionInWords(book, effect.when, setting)),
    values,
  );
  return `${parts.join('; ')}.`;
}

export function effectsInWords(book: Book, effects: Effect[], setting: Setting): string[] {
  return effects
    .filter((effect) => book.knows(effect.entity))
    .map((effect) => effectInWords(book, effect, setting));
}

/** A row for each plain write that has effects, if the reader may make that write. */
function writeRows(book: Book, entity: Entity): string[][][] {
  const setting = { addressed: book.reader !== undefined };
  return WRITE_EVENTS.filter((event) => book.may(entity.name, event)).flatMap((event) => {
    const effects = effectsInWords(book, entity.lifecycle?.on?.[event] ?? [], setting);
    return effects.length > 0 ? [[[book.words.lifecycles.on[event]], effects]] : [];
  });
}

function details(book: Book, entity: Entity, transition: Transition): string[] {
  const words = book.words.lifecycles;
  const { when, input, question, ask, set, effects } = transition;
  const setting = settingOf(book, entity, transition);
  const condition = when && fill(book.words.onlyIf, conditionInWords(book, when, setting));
  if (!book.may(entity.name, transition.name)) return lines(condition);
  const known = set.filter(({ field }) => book.knows(entity.name, field));
  const labels = (fields: string[]) => book.quoted(book.fieldLabels(entity, fields));
  const cleared = known.filter(({ value }) => isNullLiteral(value.root)).map(({ field }) => field);
  return lines(
    condition,
    question && fill(words.confirm, templateInWords(book, question, setting)),
    input.length > 0 && fill(words.asks, book.quoted(input.map(({ label }) => label))),
    ask && fill(words.calls, book.quoted([getNamed(book.model.calls, ask).label])),
    known
      .filter(({ field }) => !cleared.includes(field))
      .map(({ field, value }) =>
        fill(words.sets, labels([field]), valueInWords(book, value, setting)),
      ),
    cleared.length > 0 && fill(words.clears, labels(cleared)),
    effectsInWords(book, effects, setting),
    transition.open && words.opens,
    transition.waits !== undefined && (transition.waits ? words.waits : words.neverWaits),
  );
}

function stepRow(book: Book, entity: Entity, transition: Transition): string[][] {
  const words = book.words.lifecycles;
  const { label, help, to } = transition;
  const from = book.quoted(statesOf(entity, transition.from), 'disjunction');
  const route = to
    ? fill(words.leads, from, targets(book, entity, to, transition))
    : fill(words.stays, from);
  return [
    lines(label, help),
    hasStates(entity) ? [route] : [],
    actors(book, entity, transition),
    details(book, entity, transition),
  ];
}

function stateRow(book: Book, entity: Entity, { label, help, final, editable }: State): string[][] {
  const words = book.words.lifecycles;
  const fields = Array.isArray(editable) ? book.fieldLabels(entity, editable).join(', ') : '';
  return [
    lines(label, help, final && words.final),
    [editable === true ? words.everything : fields || words.nothing],
  ];
}

function stateBlocks(book: Book, entity: Entity, lifecycle: Lifecycle): Block[] {
  const words = book.words.lifecycles;
  const diagram = stateDiagram(book, entity, lifecycle);
  const states = lifecycle.states.map((state) => stateRow(book, entity, state));
  return [
    { kind: 'diagram', diagram },
    ...paragraphs(fill(words.starts, targets(book, entity, lifecycle.initial))),
    ...table(diagram.title, words.statesHead, states),
  ];
}

export function lifecycleBlocks(book: Book): Block[] {
  const words = book.words.lifecycles;
  return book.entities.flatMap((entity) => {
    const { label, lifecycle } = entity;
    if (!lifecycle) return [];
    const steps = lifecycle.transitions.map((transition) => stepRow(book, entity, transition));
    return under(label, [
      ...(hasStates(entity) ? stateBlocks(book, entity, lifecycle) : []),
      ...table(fill(words.steps, book.quoted([label])), words.stepsHead, steps),
      ...table(fill(words.writes, book.quoted([label])), words.writesHead, writeRows(book, entity)),
    ]);
  });
}
