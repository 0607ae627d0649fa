import type { Field } from './entity.ts';
import type { Model, Position } from './model.ts';
import type { Screen } from './screen.ts';
import { contentOf } from './screen-kinds.ts';

/** A file with the author's own React, and the place that names it. */
export interface OwnModule {
  path: string;
  position?: Position;
}

function widgetsIn(fields: Field[]): OwnModule[] {
  return fields.flatMap(({ widget, position, fields: cells = [] }) => [
    ...(widget ? [{ path: widget, position }] : []),
    ...widgetsIn(cells),
  ]);
}

/** All widgets, and the components of `screens`. */
export function ownModulesOf(model: Model, screens: Screen[] = model.screens): OwnModule[] {
  const components = screens.flatMap((screen) => {
    const { module } = contentOf(screen);
    return module ? { path: module, position: screen.position } : [];
  });
  const fields = model.entities.flatMap(({ fields, lifecycle }) => [
    ...fields,
    ...(lifecycle?.transitions ?? []).flatMap(({ input }) => input),
  ]);
  return [...components, ...widgetsIn(fields)];
}
