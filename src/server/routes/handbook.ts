import { refusal } from '../../core/errors.ts';
import { findNamed } from '../../core/model/model.ts';
import { describeEntities, describeScreens } from '../../engine/guidance/describe.ts';
import type { Route } from '../http/call.ts';

/** The handbook is loaded when it is first asked for, so that a server starts without it. */
export const HANDBOOK_ROUTES: Route[] = [
  {
    method: 'GET',
    path: '/api/handbook',
    async handle(call) {
      const [{ model }, person] = [call.app, call.person()];
      const [entities, screens] = [describeEntities(model, person), describeScreens(model, person)];
      const { handbookOf } = await import('../../analysis/handbook/handbook.ts');
      return handbookOf(model, { person, entities, screens });
    },
  },
  {
    method: 'GET',
    path: '/api/handbook/states/:entity',
    async handle({ app: { model }, context, entity }) {
      if (!entity.lifecycle || !findNamed(describeEntities(model, context.actor), entity.name))
        throw refusal('NOT_FOUND', `${entity.name} has no states, or you cannot see them.`);
      const { Book } = await import('../../analysis/handbook/book.ts');
      const { stateDiagram } = await import('../../analysis/handbook/diagrams.ts');
      return stateDiagram(new Book(model), entity, entity.lifecycle);
    },
  },
];
