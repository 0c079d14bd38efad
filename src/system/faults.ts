type ErrorParts = { stack?: string; message?: string; code?: unknown };

/** What kind of fault it was and where, for a log. Its message is left out, since it may quote a user's text. */
export function traceOf(fault: unknown): { type?: string; code: unknown; frames: string[] } {
  const { stack = "", message = "", code } = (fault instanceof Error ? fault : { stack: String(fault) }) as ErrorParts;
  const type = fault instanceof Error ? /^\w*Error\b/.exec(stack)?.[0] : undefined;
  const frames = stack.replace(message, "").match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm) ?? [];
  return { type, code, frames };
}

/** The type of our own process warnings, which quote nothing of a user's. */
export const OWN_WARNING = "GraphtellWarning";
