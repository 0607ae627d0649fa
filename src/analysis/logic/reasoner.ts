import { Refusal } from '../../core/errors.ts';
import { callFunction } from '../../core/expression/functions.ts';
import type { Node } from '../../core/expression/tree.ts';
import { DATE, DATETIME, itemType } from '../../core/expression/types.ts';
import { DAY } from '../../core/values/duration.ts';
import { Encoder } from './encoder.ts';
import { confirmed, type Example } from './example.ts';
import { placeOfEntity, placeOfVariable, type Schema } from './schema.ts';
import { Undecidable } from './script.ts';
import { and, equal, FALSE, not, numeral, or, TRUE } from './smt.ts';
import { Solution } from './solution.ts';
import { aligned, constantTerm, type Term } from './term.ts';
import { assuming, checkSat, loadZ3, type Z3 } from './z3.ts';

const MOST_GUESSES = 20;

function unlessUndecidable<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Undecidable || error instanceof Refusal) return undefined;
    throw error;
  }
}

/**
 * Answers questions about conditions. A proof and an example are both certain. When it finds
 * neither, nothing follows.
 */
export class Reasoner {
  private readonly verdicts = new Map<string, boolean>();

  constructor(readonly schema: Schema) {}

  /** True only if there is a proof that no data makes the condition true. */
  async isImpossible(condition: Node): Promise<boolean> {
    const encoder = new Encoder(this.schema, false);
    const formula = unlessUndecidable(() => encoder.holds(condition)) ?? TRUE;
    if (formula === TRUE || formula === FALSE) return formula === FALSE;
    const commands = `${encoder.script.commands.join('')}(assert ${formula})`;
    if (!this.verdicts.has(commands)) {
      const z3 = await loadZ3();
      this.verdicts.set(commands, assuming(z3, commands, () => checkSat(z3)) === 'unsat');
    }
    return this.verdicts.get(commands) === true;
  }

  /** Data for which the evaluator finds the condition true, as ordinary as can be. */
  async exampleOf(condition: Node): Promise<Example | undefined> {
    const encoder = new Encoder(this.schema, true);
    const formula = unlessUndecidable(() =>
      and(encoder.holds(condition), ...dataConstraints(encoder)),
    );
    if (formula === undefined || formula === FALSE) return undefined;
    const z3 = await loadZ3();
    const { script, storage } = encoder;
    script.isClosed = true;
    const ordinary = and(...storage.ordinary);
    const wishes = new Set([and(ordinary, ...storage.filled), ordinary, TRUE]);
    return assuming(z3, `${script.commands.join('')}(assert ${formula})`, () => {
      for (const wish of wishes) {
        const example = assuming(z3, `(assert ${wish})`, () =>
          unlessUndecidable(() => solve(z3, encoder, condition)),
        );
        if (example) return example;
      }
      return undefined;
    });
  }
}

/** Constraints that all real data meets. Examples need them; proofs are sound without them. */
function dataConstraints({ storage }: Encoder): string[] {
  const formulas = [...storage.reached].flatMap(([entity, records]) => {
    const place = placeOfEntity(entity);
    if (!storage.used.has(place.key)) return [];
    const { parts } = storage.list(place, itemType(place.type), 0);
    return records.map(({ absent, value }) =>
      or(absent, ...parts.map(({ guard, item }) => and(guard, equal(item.value, value)))),
    );
  });
  if (!storage.used.has('now') || !storage.used.has('today')) return formulas;
  const [now, today] = [placeOfVariable('now', DATETIME), placeOfVariable('today', DATE)];
  const noon = `(+ ${DAY / 2} (* ${DAY} ${storage.term(today).value}))`;
  storage.ordinary.add(equal(storage.term(now).value, noon));
  return formulas;
}

/** Where the solver invented a function's result, it is told the real one and asked again. */
function solve(z3: Z3, encoder: Encoder, condition: Node): Example | undefined {
  const { script, schema } = encoder;
  const solution = new Solution(z3, script);
  const guesses = encoder.guesses.slice(0, MOST_GUESSES);
  while (checkSat(z3) === 'sat') {
    const example = confirmed(condition, encoder, solution);
    const guess = guesses.shift();
    if (example || !guess) return example;
    const { call, args, result } = guess;
    const values = call.args.map(({ type }, at) => solution.value(args[at] as Term, type));
    const real = constantTerm(
      script,
      callFunction(call.name, values, schema.calendar),
      call.type.kind,
    );
    const pinned = args.map(({ absent, value }) =>
      solution.holds(absent) ? absent : equal(value, numeral(solution.number(value))),
    );
    const [invented, actual] = aligned(result, real);
    const outcome =
      real.absent === TRUE ? result.absent : and(not(result.absent), equal(invented, actual));
    z3(`(assert ${and(...pinned, outcome)})`);
  }
  return undefined;
}
