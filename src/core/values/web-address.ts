/** Whether a browser or a call may be sent there. */
export const isWebAddress = (text: string) => /^https?:\/\//i.test(text) && URL.canParse(text);
