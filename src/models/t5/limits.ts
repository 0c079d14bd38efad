/** The length that T5 was trained on, with the end token. */
export const SOURCE_LIMIT = 512;
/** What is already written plus `maxTokens`, or plus all of a question's choices. */
export const DECODER_LIMIT = 1024;
