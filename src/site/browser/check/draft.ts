/** The checker's text. It is kept in memory across navigation, and never written to the URL or to storage. */
export const draft = { text: '' };
