/** The text of a VS Code workspace file with these entries. */
export const listing = (...folders) => JSON.stringify({ folders });
