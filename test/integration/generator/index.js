import openapiTS, { astToString } from 'openapi-typescript';

export const typesFor = async (document) => astToString(await openapiTS(document));
