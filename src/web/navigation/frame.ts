/** Whether another site shows this page in a frame, which only a screen with `embed` allows. */
export const isFramed = () => window.self !== window.top;
