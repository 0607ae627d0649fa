import type { Model, Purpose } from '../../core/model/model.ts';
import type { SpecificationDraft } from '../keys/specification.ts';
import type { Reporter } from '../reporter.ts';
import type { ReadTemplate } from '../source/template-files.ts';
import { checkAskedNames } from './asked-calls.ts';
import { buildCalls } from './calls.ts';
import { buildConstants } from './constants.ts';
import { type Context, distinct } from './context.ts';
import { addCurrencies } from './currency-fields.ts';
import { addDocuments } from './documents.ts';
import { checkEditableConstants } from './editable-constants.ts';
import { buildEndpoints } from './endpoints.ts';
import { completeEntities } from './entities.ts';
import { outlineEntities } from './entity-outline.ts';
import { buildErrors } from './errors.ts';
import { completeLifecycles } from './lifecycles.ts';
import { ownFilePath } from './own-files.ts';
import { buildRoles, outlineRoles } from './roles.ts';
import { addRules, errorCodesOf } from './rules.ts';
import { buildScreens } from './screens.ts';

/** What the application's folder holds beside the specification. */
export interface Folder {
  hasFile(path: string): boolean;
  readTemplate: ReadTemplate;
}

/**
 * Names and types come first, then everything that refers to them. Building goes on past a fault,
 * with stand-ins, so the result means something only if no error was reported.
 */
export function buildModel(
  spec: SpecificationDraft,
  reporter: Reporter,
  { hasFile, readTemplate }: Folder,
): Omit<Model, 'points' | 'sources'> {
  const context: Context = {
    reporter,
    constants: [],
    entities: [],
    roles: outlineRoles(spec.roles ?? []),
    clockFields: new Set(),
    hasFile,
  };
  const { constants, limits } = buildConstants(context, spec.constants ?? []);
  const outlines = outlineEntities(context, spec);
  completeEntities(context, outlines);
  completeLifecycles(context, outlines);
  addCurrencies(context, outlines);
  addRules(context, spec);
  addDocuments(context, outlines, readTemplate);
  const roles = buildRoles(context, spec.roles ?? []);
  checkAskedNames(context, outlines, spec.calls ?? []);
  const purpose = buildPurpose(context, spec.purpose);
  checkEditableConstants(context, spec.constants ?? [], { purpose, roles });
  const calls = buildCalls({ ...context, roles }, spec.calls ?? [], errorCodesOf(spec));
  return {
    purpose,
    screens: buildScreens({ ...context, roles }, spec.screens ?? []),
    endpoints: buildEndpoints(context, spec.screens ?? []),
    entities: context.entities,
    roles,
    calls,
    errors: buildErrors(context, spec, calls),
    constants,
    limits,
  };
}

function buildPurpose(context: Context, draft: SpecificationDraft['purpose']): Purpose {
  return {
    name: draft?.name,
    summary: draft?.summary,
    audience: draft?.audience,
    locale: draft?.locale ?? 'en',
    timezone: draft?.timezone ?? 'UTC',
    workdays: distinct(draft?.workdays ?? [1, 2, 3, 4, 5]).sort(),
    hours: draft?.hours ?? { open: 9 * 60, close: 17 * 60 },
    holidays: distinct(draft?.holidays ?? []).sort(),
    color: draft?.color,
    logo: draft?.logo && ownFilePath(context, 'logo', draft.logo),
    times: draft?.times === 'viewer' ? 'viewer' : undefined,
  };
}
