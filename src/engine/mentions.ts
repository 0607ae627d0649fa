/** `@[Name](user:ID)` in a comment. Its groups are the name and the id. */
export const MENTION = /@\[((?:\\.|[^\]\\\n]){0,300})\]\(user:([\w-]{1,64})\)/g;
