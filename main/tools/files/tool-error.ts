/** An expected failure of a tool in the tool host. Its message is written for the model. */
export class ToolError extends Error {}
