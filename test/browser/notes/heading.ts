export const HEADING = 'Notes';
