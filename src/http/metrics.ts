import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { KgToTextResult, Verdict } from "../core/schemas.js";
import type { StoryResult } from "../core/story.js";

const SECONDS = [0.01, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600];

/** Every label's value comes from a fixed set of ours, never from a request. */
export class Metrics {
  readonly registry = new Registry();
  private readonly queues = new Map<string, { pending: number; size: number }>();
  private readonly requests = this.counter("requests_total", "Requests that have ended.", "route", "status");
  private readonly errors = this.counter("errors_total", "Errors answered, also inside streams.", "code");
  private readonly promptTokens = this.counter("prompt_tokens_total", "Tokens read for finished texts.", "task");
  private readonly generatedTokens = this.counter("generated_tokens_total", "Tokens written for them.", "task");
  private readonly triples = this.counter("triples_total", "Triples in finished results.", "task", "verdict");
  private readonly sentences = this.counter("sentences_total", "Sentences that describe graphs.", "writer");
  private readonly duration = this.histogram("request_duration_seconds", "From arrival to the last byte.", "route");
  private readonly queueTime = this.histogram("request_queue_seconds", "Time waited for a place.", "lane");

  constructor() {
    this.gauge("requests_running", "Requests that have a place.", "pending");
    this.gauge("requests_waiting", "Requests that wait for a place.", "size");
  }

  watch(lane: string, queue: { pending: number; size: number }): void {
    this.queues.set(lane, queue);
  }

  admitted(lane: string, waitedSeconds: number): void {
    this.queueTime.observe({ lane }, waitedSeconds);
  }

  ended(route: string, status: number, seconds: number, code?: string): void {
    this.requests.inc({ route, status });
    this.duration.observe({ route }, seconds);
    if (code) this.errors.inc({ code });
  }

  described(result: KgToTextResult): void {
    this.countTokens("text", result);
    this.countTriples("text", result);
    for (const { writer } of result.sentences) this.sentences.inc({ writer });
  }

  verified(verdict: Verdict): void {
    this.countTriples("verify", verdict);
  }

  told(result: StoryResult): void {
    this.countTokens("story", result);
  }

  private countTokens(task: string, { usage }: Pick<KgToTextResult, "usage">): void {
    this.promptTokens.inc({ task }, usage.promptTokens);
    this.generatedTokens.inc({ task }, usage.generatedTokens);
  }

  private countTriples(task: string, { triples }: Verdict): void {
    for (const [verdict, value] of Object.entries({ stated: true, unstated: false, unchecked: null })) {
      this.triples.inc({ task, verdict }, triples.filter(({ stated }) => stated === value).length);
    }
  }

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ ...this.named(name), help, labelNames });
  }

  private histogram(name: string, help: string, label: string): Histogram {
    return new Histogram({ ...this.named(name), help, labelNames: [label], buckets: SECONDS });
  }

  private gauge(name: string, help: string, count: "pending" | "size"): void {
    const collect = () => this.queues.forEach((queue, lane) => gauge.set({ lane }, queue[count]));
    const gauge: Gauge = new Gauge({ ...this.named(name), help, labelNames: ["lane"], collect });
  }

  private named(name: string) {
    return { name: `graphtell_${name}`, registers: [this.registry] };
  }
}
