import { useQuery } from '@tanstack/react-query';
import type { FieldView } from '../../core/api/application.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { readValue } from '../../core/fields/read-value.ts';
import { hasRows, holdsFiles, isFlag, isList } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { Field } from '../../core/model/entity.ts';
import { send } from '../api/client.ts';
import { recordRequest } from '../api/queries.ts';
import { useQueryString } from '../navigation/paths.ts';
import { type Edits, isWritable } from './edits.ts';

async function valueFor(view: FieldView, texts: string[]): Promise<unknown> {
  const { to } = view;
  if (to) {
    const found = await Promise.allSettled(texts.map((id) => send(recordRequest(to, id))));
    const references = found.flatMap((it) =>
      'value' in it ? { id: it.value.id, title: it.value._title } : [],
    );
    return isList(view) ? references : references[0];
  }
  // Reading a value asks nothing of the expressions that a view lacks.
  const field = view as Field;
  const given = isList(view) ? texts : isFlag(view) ? texts[0] === 'true' : texts[0];
  const value = readValue(given, field, false);
  return value instanceof FieldFault ? undefined : writeValue(value, field);
}

/**
 * What `?field=value` fills in, with values as the API writes them. One that does not fit is left
 * out. Undefined until the records that it names have their titles.
 */
export function usePrefill(fields: FieldView[]): Edits | undefined {
  const query = useQueryString();
  const asked = fields.filter(
    (field) => query.get(field.name) && isWritable(field) && !hasRows(field) && !holdsFiles(field),
  );
  const { data } = useQuery({
    queryKey: ['prefill', location.pathname, String(query)],
    enabled: asked.length > 0,
    gcTime: 0,
    staleTime: Infinity,
    async queryFn() {
      const values = await Promise.all(
        asked.map((field) => valueFor(field, query.getAll(field.name))),
      );
      return Object.fromEntries(
        asked.flatMap(({ name }, at) => (values[at] === undefined ? [] : [[name, values[at]]])),
      );
    },
  });
  return asked.length > 0 ? data : {};
}
