import { Book } from '../../analysis/handbook/book.ts';
import { stateDiagram } from '../../analysis/handbook/diagrams.ts';
import { handbookOf } from '../../analysis/handbook/handbook.ts';
import { refusal } from '../../core/errors.ts';
import { findNamed } from '../../core/model/model.ts';
import { describeEntities, describeScreens } from '../../engine/guidance/describe.ts';
import type { Route } from '../http/call.ts';

export const HANDBOOK_ROUTES: Route[] = [
  {
    method: 'GET',
    path: '/api/handbook',
    handle(call) {
      const [{ model }, person] = [call.app, call.person()];
      const [entities, screens] = [describeEntities(model, person), describeScreens(model, person)];
      return handbookOf(model, { person, entities, screens });
    },
  },
  {
    method: 'GET',
    path: '/api/handbook/states/:entity',
    handle({ app: { model }, context, entity }) {
      if (!entity.lifecycle || !findNamed(describeEntities(model, context.actor), entity.name))
        throw refusal('NOT_FOUND', `${entity.name} has no states, or you cannot see them.`);
      return stateDiagram(new Book(model), entity, entity.lifecycle);
    },
  },
];
