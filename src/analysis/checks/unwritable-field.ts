import { isWritable } from '../../core/access/editable.ts';
import { holdsOrganisation } from '../../core/access/organisations.ts';
import { mustBeGiven } from '../../core/fields/needed.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { getNamed, type Model } from '../../core/model/model.ts';
import { contentOf, createsRecord } from '../../core/model/screen-kinds.ts';
import { permissionsFor } from '../audience.ts';
import { code, theNamed } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

/** The roles that are themselves granted `create`, not just through another. */
function creatorsOf({ roles }: Model, entity: Entity): string[] {
  if (entity.name === 'User') return ['admin'];
  const creating = roles.filter(({ grants }) =>
    grants.some((grant) => grant.entity === entity.name && grant.can.includes('create')),
  );
  return creating.map(({ name }) => name);
}

function* beyondGrants(model: Model, entity: Entity): Iterable<Finding> {
  const creators = creatorsOf(model, entity);
  const lacking = (field: Field) =>
    creators.filter((role) => {
      const permissions = permissionsFor(model, role === 'public' ? [] : [role]);
      return permissions.covering(entity.name, 'create', field.name).length === 0;
    });
  const findingOf = (field: Field, name: string, roles: string[]): Finding => ({
    at: field.position,
    message: `The field ${code(name)} is required, but ${theNamed('role', roles)} cannot write it when creating ${entity.name} records.`,
    help: `Give it a \`default\`, or ${field.readonly ? 'remove `readonly`' : 'let the grant of `create` cover it'}.`,
  });
  for (const field of entity.fields) {
    if (isWritable(field) && holdsOrganisation(entity, field)) continue;
    const unable = isWritable(field) ? lacking(field) : creators;
    if (mustBeGiven(field) && unable.length > 0) yield findingOf(field, field.name, unable);
    const able = creators.filter((role) => !unable.includes(role));
    for (const cell of able.length > 0 ? (field.fields ?? []) : [])
      if (mustBeGiven(cell) && cell.readonly)
        yield findingOf(cell, `${field.name}.${cell.name}`, able);
  }
}

function* beyondForms(model: Model): Iterable<Finding> {
  const { screens, entities } = model;
  for (const screen of screens.filter(createsRecord)) {
    const {
      sources: [source],
      fields: shown,
      presets = [],
    } = contentOf(screen);
    if (!source || !shown) continue;
    const entity = getNamed(entities, source.entity);
    // The switcher gives the organisation, but neither a visitor nor a screen with `params` has one.
    const hasSwitcher = !screen.params && !creatorsOf(model, entity).includes('public');
    const missing = entity.fields
      .filter((field) => field.builtIn !== 'record' && isWritable(field))
      .filter((field) => !(hasSwitcher && holdsOrganisation(entity, field)))
      .filter((field) => mustBeGiven(field) && ![...shown, ...presets].includes(field.name))
      .map(({ name }) => name);
    if (missing.length === 0) continue;
    yield {
      at: screen.position,
      message: `The form ${code(screen.route)} leaves out ${theNamed('required field', missing)}, so it can never be sent.`,
      help: 'A required field belongs in its `fields`, or needs a `default`.',
    };
  }
}

export function* unwritableField({ model }: CheckContext): Iterable<Finding> {
  for (const entity of model.entities) yield* beyondGrants(model, entity);
  yield* beyondForms(model);
}
