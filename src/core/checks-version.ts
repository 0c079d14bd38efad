/**
 * Raise this whenever the wording of triples or the checks change what passes. It ends the fingerprint of each text and
 * verdict in a batch's output, and a text that was stored under another is checked again before it is kept.
 */
export const CHECKS_VERSION = 6;
