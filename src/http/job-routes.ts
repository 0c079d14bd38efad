import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { GraphtellError } from "../core/errors.js";
import { JOB_LIMITS, JobRequest, type Jobs, type JobState } from "../core/jobs.js";
import { parseRequest } from "../core/parse.js";
import { Lane } from "./admission.js";
import { readBody } from "./body.js";
import { Refusal } from "./errors.js";
import { jsonOnly } from "./guards.js";

const LARGE_BODIES = { running: 1, waiting: 16, timeLimit: 120 };

/** The paths are whole, so mount it at the root. */
export function jobRoutes(jobs: Jobs): Hono {
  const app = new Hono();
  const reading = new Lane({ ...LARGE_BODIES, stopping: new AbortController().signal, onAdmit: () => {} });

  app.post("/jobs", jsonOnly, async (c) => {
    const key = c.req.header("idempotency-key");
    if (key === "" || (key?.length ?? 0) > JOB_LIMITS.keyLength) {
      const message = `The Idempotency-Key should have 1 to ${JOB_LIMITS.keyLength} characters. Give a UUID, say.`;
      throw new GraphtellError("invalid_request", message);
    }
    const job = await jobs.submit(parseRequest(JobRequest, await readBody(c, "json", reading)), key);
    if (job === "backlog_full") {
      throw new Refusal("overloaded", "Too much work is waiting. Try again when some jobs are done, or cancel some.");
    }
    if (job === "key_reused") {
      throw new Refusal("key_reused", "This Idempotency-Key made a job from another body. Give each job its own key.");
    }
    return c.json(job, 202, { Location: `/jobs/${job.id}` });
  });

  app.get("/jobs/:id", async (c) => c.json(await found(c.req.param("id"), (id) => jobs.state(id))));

  app.delete("/jobs/:id", async (c) => c.json(await found(c.req.param("id"), (id) => jobs.cancel(id))));

  app.get("/jobs/:id/results", async (c) => {
    const { id } = await found(c.req.param("id"), (id) => jobs.state(id));
    c.header("Content-Type", "application/x-ndjson; charset=utf-8");
    if (c.req.method === "HEAD") return c.body(null);
    return c.body(streamOf(jobs.results(id, c.req.raw.signal), () => (c.env as HttpBindings).outgoing.destroy()));
  });

  return app;
}

/** A failure must break the connection, or it would pass for the end of the results. */
function streamOf(texts: AsyncIterator<string, void>, breakConnection: () => void): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      try {
        const { done, value } = await texts.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      } catch {
        breakConnection();
      }
    },
  });
}

async function found(id: string, lookUp: (id: string) => Promise<JobState | undefined>): Promise<JobState> {
  const job = /^[0-9a-f-]{36}$/.test(id) ? await lookUp(id) : undefined;
  if (job) return job;
  throw new Refusal("not_found", "There is no such job. Check its id; a finished job is deleted at its expiresAt.");
}
