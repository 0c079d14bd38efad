/** Apart from the service, so that the command line can show them without loading it. */
export const SERVICE_DEFAULTS = {
  maxQueue: 128,
  /** Two cores write about three triples a second, so a graph of 1,000 fits with room to spare. */
  timeLimit: 600,
  drainTime: 30,
};
