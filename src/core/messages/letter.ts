/** A plain-text mail. */
export const letter = (subject: string, ...paragraphs: string[]) => ({
  subject,
  text: `${paragraphs.join('\n\n')}\n`,
});
