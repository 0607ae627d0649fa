import { type ASTNode, Environment as Cel, ParseError } from '@marcbachmann/cel-js';
import { withinOwnOrganisation } from '../access/organisations.ts';
import type { Entity } from '../model/entity.ts';
import type { Constant } from '../model/model.ts';
import { Checker } from './checker.ts';
import { assign } from './coerce.ts';
import type { Origins } from './currency-paths.ts';
import type { Problem } from './problem.ts';
import type { LinkScope } from './secret-link.ts';
import type { Expression, Type } from './tree.ts';
import { VIEWER_LIMITS, viewerFault } from './viewer-limits.ts';

export type { Problem };

export interface Environment {
  entities: readonly Entity[];
  constants: readonly Constant[];
  variables: Record<string, Type>;
  /** Where `item` comes from, which tells the currency of its amounts. */
  origins?: Origins;
  /** A request's or a screen's expression: it may use `can`, and is held to `VIEWER_LIMITS`. */
  viewer?: boolean;
  /** A request's expression: it may name a record by its id. See `named-record.ts`. */
  namesRecords?: boolean;
  /** Present where `link(record, 'role')` may be used. */
  links?: LinkScope;
  /** It picks the organisation of `record`, so its lists of entities cannot be narrowed to that. */
  picksOrganisation?: boolean;
}

export interface Checked {
  /** Present unless a problem is an error. */
  expression?: Expression;
  problems: Problem[];
}

const LONGEST = 10_000;
const cel = new Cel({ limits: { maxDepth: 32, maxAstNodes: 1500 } });

function syntaxHelp(source: string): string | undefined {
  const bare = source.replace(/'[^']*'|"[^"]*"/g, "''");
  if (/^\s*=/.test(bare))
    return 'This position always holds an expression; leave out the leading `=`.';
  if (/^\s*\{\{/.test(bare))
    return 'This position always holds an expression; leave out `{{` and `}}`.';
  if (/[^=!<>]=[^=]/.test(bare)) return 'Compare with `==`.';
  if (/\b(and|or|not)\b/i.test(bare)) return 'Write `&&` for and, `||` for or, and `!` for not.';
  if (/\d(ms|s|m|h|d)\b/.test(bare)) return "Write a duration as `duration('3d')`.";
  return undefined;
}

function syntaxProblem(source: string, error: unknown): Problem {
  const known = error instanceof ParseError ? error : undefined;
  const start = Math.min(known?.range?.start ?? 0, source.length - 1);
  const end = Math.max(known?.range?.end ?? source.length, start + 1);
  const isTooLarge = known?.code === 'limit_exceeded' || error instanceof RangeError;
  if (isTooLarge) {
    return {
      severity: 'error',
      code: 'expression-too-large',
      message: 'This expression is too large.',
      start,
      end,
    };
  }
  const reason = (known?.summary ?? 'Unexpected text').replace(/\bEOF\b/, 'end of the expression');
  const message = `This expression cannot be read. ${reason}.`;
  return {
    severity: 'error',
    code: 'expression-syntax',
    message,
    help: syntaxHelp(source),
    start,
    end,
  };
}

export function checkExpression(
  source: string,
  environment: Environment,
  expected?: Type,
): Checked {
  const whole = { start: 0, end: source.length };
  const failure = (code: string, message: string): Checked => ({
    problems: [{ severity: 'error', code, message, ...whole }],
  });
  if (source.trim() === '') return failure('empty-expression', 'This expression is empty.');
  const longest = environment.viewer ? VIEWER_LIMITS.characters : LONGEST;
  if (source.length > longest) {
    return failure('expression-too-large', `This expression has more than ${longest} characters.`);
  }
  let syntax: ASTNode;
  try {
    syntax = cel.parse(source).ast;
  } catch (error) {
    return { problems: [syntaxProblem(source, error)] };
  }
  const checker = new Checker(source, environment);
  const found = checker.check(syntax, new Map(Object.entries(environment.variables)), 0);
  const root = found && expected ? checker.attempt(whole, () => assign(found, expected)) : found;
  if (!root) return { problems: checker.problems };
  const fault = environment.viewer ? viewerFault(root) : undefined;
  if (fault) return failure('viewer-limit', fault);
  const { entities, variables, picksOrganisation } = environment;
  const about = picksOrganisation ? undefined : variables.record;
  const narrowed = about ? withinOwnOrganisation(entities, root, about) : root;
  return { expression: { source, root: narrowed }, problems: checker.problems };
}
