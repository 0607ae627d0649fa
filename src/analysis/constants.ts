const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g;

/**
 * The names in capitals that the expressions in a part of the model use. They are read from the
 * source, as a tree holds only the value of a list or of a negated number.
 */
export function constantsUsedBy(part: unknown, found = new Set<string>()): Set<string> {
  if (typeof part !== 'object' || part === null) return found;
  if ('root' in part && 'source' in part && typeof part.source === 'string') {
    for (const name of part.source.replace(QUOTED, '').match(/(?<![\w.])[A-Z][A-Z0-9_]*\b/g) ?? [])
      found.add(name);
  } else for (const inner of Object.values(part)) constantsUsedBy(inner, found);
  return found;
}
