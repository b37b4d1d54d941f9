/** A thread opens on its last few turns, since each can hold a thousand rows and a chart. Scrolling up loads more. */
export const messagesPerPage = 6;

/** Even, so that a question stays with its answer. */
export const messagesPerSharedPage = 20;

export const threadsPerPage = 40;
