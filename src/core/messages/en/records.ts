/** Refusals of reads and writes. Entities, fields and states come as their labels. */
export const records = {
  duplicate: (entity: string, fields: string[]) =>
    `Another ${entity.toLowerCase()} has this ${fields.join(' and ').toLowerCase()}.`,
  replyOfWrongType: (type: string) => `The reply holds something else where ${type} is needed.`,
  noEntity: (name: string) => `There is no entity ${name}.`,
  notFound: (entity: string) =>
    `This ${entity.toLowerCase()} does not exist, or you cannot see it.`,
  noField: (entity: string, name: string) => `${entity} has no field ${name}.`,
  notYourField: (field: string) => `${field} is not yours to change.`,
  uploadTooLarge: (field: string, size: string) => `${field} can be at most ${size}.`,
  holdsNoFiles: (field: string) => `${field} holds no files.`,
  emptyFile: 'This file is empty.',
  fileDeleted: 'This file was deleted while it was being read.',
  fileNotFound: 'This file does not exist, or you cannot see it.',
  holdsNoReferences: (field: string) => `${field} holds no references.`,
  mayNotList: (plural: string) => `You may not read ${plural.toLowerCase()}.`,
  inUse: (entity: string, plural: string) =>
    `This ${entity.toLowerCase()} is in use by ${plural.toLowerCase()}.`,
  mayNot: (action: string, entity: string) =>
    `You may not ${action.toLowerCase()} this ${entity.toLowerCase()}.`,
  notDeletable: (entity: string, state: string) =>
    `This ${entity.toLowerCase()} cannot be deleted in the state ${state.toLowerCase()}.`,
  notEditable: (entity: string, state: string) =>
    `This ${entity.toLowerCase()} cannot be changed in the state ${state.toLowerCase()}.`,
  notInState: (transition: string, entity: string, state: string) =>
    `${transition} is not available for this ${entity.toLowerCase()} in the state ${state.toLowerCase()}.`,
  notNow: (transition: string, entity: string) =>
    `${transition} is not available for this ${entity.toLowerCase()} now.`,
  breaksRule: (rule: string) => `This breaks the rule "${rule}".`,
  finalState: (entity: string) =>
    `A ${entity.toLowerCase()} that this would change is in a final state.`,
  duplicateCell: (field: string) => `Another row has this ${field.toLowerCase()}.`,
  uniqueTooLong: (field: string, most: number) =>
    `${field} is too long: what must be unique can have at most ${most} bytes.`,
  stale: (entity: string) => `This ${entity.toLowerCase()} has changed since you read it.`,
  noTransition: (entity: string, name: string) => `${entity} has no transition ${name}.`,
  heldUpUnseen: 'It is saved, but could not be completed yet.',
  noLongerRefused: 'Nothing is in its way now. It is tried again when the record next changes.',
  loop: (most: number) => `Effects and automatic transitions went more than ${most} steps deep.`,
  mayNotReadComments: (entity: string) =>
    `You may not read the comments on this ${entity.toLowerCase()}.`,
  noSettings: 'There are no settings that you may change.',
  noConstant: (name: string) => `There is no setting ${name}.`,
  badViewPath: 'A view is a path within this application.',
  noSuchView: 'You have no such view.',
  twoCurrencies: (first: string, second: string) =>
    `${first} and ${second} may be in different currencies. Ask for their totals separately.`,
  currencyInUse: (entity: string, holders: string) =>
    `The currency of this ${entity} cannot change, because ${holders} hold amounts in it.`,
  noStates: (entity: string) => `${entity} has no states, or you cannot see them.`,
};
