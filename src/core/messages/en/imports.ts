/** Refusals of files and rows in imports and exports. */
export const imports = {};
