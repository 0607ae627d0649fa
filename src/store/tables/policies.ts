import type { Connection } from '../database.ts';

type PolicyName = 'secondFactor' | 'constants';

/** Settings that people make while the application runs. */
export const policiesTable = {
  /** A subquery, so that a policy can be read along with something else. */
  valueSql: (name: PolicyName) => `(SELECT value FROM nf_policies WHERE name = '${name}')`,

  put: (transaction: Connection, name: PolicyName, value: string) =>
    transaction.run(
      'INSERT INTO nf_policies (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2',
      [name, value],
    ),
};
