// What one request may ask for, and so what a screen may be declared to show.

export const MOST_SORT_FIELDS = 5;
export const MOST_MEASURES = 50;
