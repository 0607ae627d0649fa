import { type ASTNode, Environment as Cel } from '@marcbachmann/cel-js';
import type { Condition, Part } from '../../core/api/explanation.ts';
import { Refusal } from '../../core/errors.ts';
import { checkExpression } from '../../core/expression/check.ts';
import { inputsOfKind } from '../../core/expression/reads.ts';
import type { Expression, Node, Type } from '../../core/expression/tree.ts';
import { itemType } from '../../core/expression/types.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Value, Values } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { resolve } from '../resolve.ts';
import { shown } from './shown.ts';

// Takes an expression apart along its source text, and has the engine work out each part.

interface Scope {
  context: Context;
  source: string;
  types: Record<string, Type>;
  variables: Values;
}

const cel = new Cel();
const QUOTED = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\/\/.*/g;

/** The parser's ranges leave out the brackets around a first or last operand. */
function sourceOf({ source }: Scope, { start, end }: ASTNode): string {
  const text = source.slice(start, end);
  let [depth, lowest] = [0, 0];
  for (const character of text.replace(QUOTED, '')) {
    depth += Number(character === '(') - Number(character === ')');
    lowest = Math.min(lowest, depth);
  }
  return '('.repeat(-lowest) + text + ')'.repeat(depth - lowest);
}

function operandsOf(syntax: ASTNode): ASTNode[] {
  const operands = ([syntax.args] as unknown[])
    .flat(2)
    .filter((arg): arg is ASTNode => typeof arg === 'object' && arg !== null && 'op' in arg);
  const isChain = syntax.op === '&&' || syntax.op === '||';
  return operands.flatMap((each) => (isChain && each.op === syntax.op ? operandsOf(each) : each));
}

function checked({ context, types }: Scope, source: string): Expression | undefined {
  const { entities, constants } = context.app.model;
  return checkExpression(source, { entities, constants, variables: types }).expression;
}

/**
 * Evaluates one part of a condition. That may fail, since the engine skips parts after `&&` or `||`
 * has decided.
 */
function attempt({ context, variables }: Scope, expression: Expression): Promise<Value | Refusal> {
  return resolve(context, expression, variables).catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
}

function isSelfEvident(node: Node): boolean {
  if (node.kind === 'literal') return node.constant === undefined;
  if (node.kind === 'list') return node.items.every(isSelfEvident);
  return node.kind === 'entity';
}

async function partsOfAll(scope: Scope, operands: ASTNode[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const operand of operands) parts.push(...(await partsOf(scope, operand)));
  return parts.filter((part, at) => parts.findIndex(({ source }) => source === part.source) === at);
}

/** The item that makes `all` false or `exists` true, and the condition on it. */
async function decidingItem(scope: Scope, syntax: ASTNode, { root, source }: Expression) {
  const body = operandsOf(syntax).at(-1);
  if (root.kind !== 'iterate' || !body || !['all', 'exists'].includes(root.operation)) return [];
  const type = itemType(root.list.type);
  const wanted: Node =
    root.operation === 'all' ? { kind: 'not', type: root.type, operand: root.body } : root.body;
  const item = await attempt(scope, {
    source,
    root: { ...root, operation: 'find', type, body: wanted },
  });
  if (item === null || item instanceof Refusal) return [];
  const inner = {
    ...scope,
    types: { ...scope.types, [root.variable]: type },
    variables: { ...scope.variables, [root.variable]: item },
  };
  const value = await shown(scope.context, item, type);
  return [{ source: root.variable, value, parts: [] }, ...(await partsOf(inner, body))];
}

/** What stands behind `a.b`: the formula of a computed field, or the link that is empty. */
async function behindMember(scope: Scope, syntax: ASTNode, { root, source }: Expression) {
  if (root.kind !== 'member') return [];
  const owner = await attempt(scope, { source, root: root.target });
  if (owner === null) return partsOfAll(scope, operandsOf(syntax));
  const { type } = root.target;
  const entity = type.kind === 'record' && findNamed(scope.context.app.model.entities, type.entity);
  const formula = entity && findNamed(entity.fields, root.name)?.compute;
  if (!formula || owner instanceof Refusal) return [];
  return [await takenApart(scope.context, formula, { record: owner })];
}

async function partsWithin(scope: Scope, syntax: ASTNode, expression: Expression): Promise<Part[]> {
  if (syntax.op === '.') return behindMember(scope, syntax, expression);
  const deciding = await decidingItem(scope, syntax, expression);
  return deciding.length > 0 ? deciding : partsOfAll(scope, operandsOf(syntax));
}

async function partsOf(scope: Scope, syntax: ASTNode): Promise<Part[]> {
  const source = sourceOf(scope, syntax);
  const expression = checked(scope, source);
  // It speaks of each item of a list, so only some of its own parts have one value.
  if (!expression) return partsOfAll(scope, operandsOf(syntax));
  if (syntax.op !== 'id' && isSelfEvident(expression.root)) return [];
  if (expression.root.kind === 'entity') return [];
  return [await partFor(scope, syntax, expression)];
}

async function partFor(scope: Scope, syntax: ASTNode, expression: Expression): Promise<Part> {
  const value = await attempt(scope, expression);
  return {
    source: expression.source.trim().replace(/\s*\n\s*/g, ' '),
    value:
      value instanceof Refusal
        ? `fails: ${value.message}`
        : await shown(scope.context, value, expression.root.type),
    parts: await partsWithin(scope, syntax, expression),
  };
}

function freeVariables(root: Node): Record<string, Type> {
  return Object.fromEntries(inputsOfKind(root, 'variable').map(({ name, type }) => [name, type]));
}

async function takenApart(context: Context, expression: Expression, variables: Values) {
  const { source, root } = expression;
  // A plain YAML value, as in `min: 2026-01-31`, has no source that could be parsed.
  if (root.kind === 'literal') {
    const value = await shown(context, await resolve(context, expression, {}), root.type);
    return { source: root.constant ?? source, value, parts: [] };
  }
  const scope = { context, source, variables, types: freeVariables(root) };
  return partFor(scope, cel.parse(source).ast, expression);
}

/** Each expression that is present, under its key, with the value of every part. */
export async function conditionsOf(
  context: Context,
  expressions: Record<string, Expression | undefined>,
  variables: Values,
): Promise<Condition[]> {
  const conditions: Condition[] = [];
  for (const [key, expression] of Object.entries(expressions))
    if (expression) conditions.push({ key, ...(await takenApart(context, expression, variables)) });
  return conditions;
}
