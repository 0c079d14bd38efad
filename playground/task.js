import { say } from "./dom.js";

/** One piece of work at a time, with its status line and, if given, its stop button. */
export class Task {
  #status;
  #stop;
  #running;

  constructor(status, stop) {
    this.#status = status;
    this.#stop = stop;
    stop?.addEventListener("click", () => this.cancel("Stopped."));
  }

  /** Gives the work's result, or undefined if it failed or was cancelled. */
  async run(label, work) {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    say(this.#status, label, "busy");
    this.#showStop(true);
    try {
      return await work(signal);
    } catch (error) {
      if (!signal.aborted) say(this.#status, error.message, "error");
    } finally {
      if (!signal.aborted) this.#showStop(false);
    }
  }

  cancel(message = "") {
    this.#running?.abort();
    say(this.#status, message);
    this.#showStop(false);
  }

  #showStop(shown) {
    if (!this.#stop) return;
    if (!shown && document.activeElement === this.#stop) this.#stop.previousElementSibling.focus();
    this.#stop.hidden = !shown;
  }
}
