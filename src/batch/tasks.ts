import type { z } from "zod";
import type { Engine } from "../core/engine.js";
import type { TaskName } from "../core/jobs.js";
import { KgToTextRequest, type Verdict, VerifyRequest } from "../core/schemas.js";
import { StoryRequest, type StoryResult } from "../core/story.js";

export interface Task {
  schema: z.ZodObject;
  /** The engine checks the request. */
  run(engine: Engine, request: unknown, signal: AbortSignal): Promise<Verdict | StoryResult>;
}

export const TASKS: Record<TaskName, Task> = {
  text: {
    schema: KgToTextRequest,
    run: (engine, request, signal) => engine.kgToText(request as KgToTextRequest, { signal }),
  },
  verify: {
    schema: VerifyRequest,
    run: (engine, request, signal) => engine.verify(request as VerifyRequest, { signal }),
  },
  story: {
    schema: StoryRequest,
    run: (engine, request, signal) => engine.story(request as StoryRequest, { signal }),
  },
};
