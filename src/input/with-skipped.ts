import type { KgToTextEvent, Skipped, Verdict } from "../core/schemas.js";

/** A result that also lists what reading its graph set aside. */
export const withSkipped = <Result extends Verdict>(result: Result, skipped: Skipped[]): Result => ({
  ...result,
  skipped: [...skipped, ...result.skipped],
});

export async function* eventsWithSkipped(
  events: AsyncIterable<KgToTextEvent>,
  skipped: Skipped[],
): AsyncGenerator<KgToTextEvent, void> {
  for await (const event of events) {
    yield event.event === "done" ? { event: "done", data: withSkipped(event.data, skipped) } : event;
  }
}
