import { GraphtellError, messageOf } from "../core/errors.js";
import { groupBy } from "../core/group-by.js";
import type { JobResultLine, TaskName } from "../core/jobs.js";
import { remember } from "../core/remember.js";
import type { StoryRequest } from "../core/story.js";
import { errorLine } from "../batch/answer.js";
import type { Answerer } from "../batch/answerer.js";
import { connect } from "./redis-connection.js";
import { Errands } from "./redis-errands.js";
import type { DigestQuestion, WorkerNotice } from "./redis-layout.js";
import { isPassingFailure } from "../batch/resume.js";
import { withoutRepeats } from "./store.js";

/** Leaves work for workers that join later. */
const MIN_IN_FLIGHT = 512;

/**
 * Has the workers do a batch's records. If they have several models, `settings.model` chooses. Their digests
 * stand in for an engine's. Each worker works out a record's fingerprint for itself, so one of another version cannot go
 * unnoticed.
 */
export async function workersAnswerer(
  url: string,
  settings: { task: TaskName; defaults: object; model?: string },
  tell: (note: string) => void,
): Promise<Answerer> {
  const onFault = withoutRepeats((error) => tell(`Waiting: ${messageOf(error)}`));
  const errands = new Errands(await connect(url, false, onFault), settings, onFault);
  let workers: WorkerNotice[];
  try {
    const all = await errands.workers();
    const own = all.filter(({ key }) => key === settings.model);
    workers = own.length > 0 ? own : all;
    const kinds = new Set(workers.map(({ key, digest }) => (settings.task === "story" ? key : key + digest)));
    if (kinds.size > 1) {
      const message = `The workers have different models: ${listOf(workers)}. Give batch the model flags of those to use, or stop the others.`;
      throw new GraphtellError("jobs_unavailable", message);
    }
    if (own.length === 0 && settings.model)
      tell("No worker has the model that this command's flags name, so they use their own.");
    errands.model = workers[0]!.key;
  } catch (error) {
    await errands.close();
    throw error;
  }
  tell(`Workers: ${listOf(workers)}.`);

  const storyDigests = new Map<string, Promise<string>>();
  function storyDigest({ domain, conceptGraph }: Pick<StoryRequest, "domain" | "conceptGraph">): Promise<string> {
    const question: DigestQuestion = { digestOf: { domain, conceptGraph } };
    return remember(storyDigests, JSON.stringify(question), async () => {
      const { digest, error } = JSON.parse(await errands.send(question));
      if (error) throw new GraphtellError(error.code, error.message);
      return digest as string;
    });
  }

  return {
    digests: { model: workers[0]!, storyDigest },
    inFlight: Math.max(MIN_IN_FLIGHT, 2 * workers.reduce((sum, { concurrency }) => sum + concurrency, 0)),
    async answer(record) {
      if (record.request instanceof GraphtellError) return errorLine(record, record.request);
      const line: JobResultLine = JSON.parse(
        await errands.send({ line: record.line, text: record.text, earlier: record.earlier }),
      );
      if (line.fingerprint === record.fingerprint || isPassingFailure(line)) return line;
      const message = `A worker with another model answered line ${record.line}, which was not kept. Stop that worker, then run the same command to resume.`;
      throw new GraphtellError("jobs_unavailable", message);
    },
    close: () => errands.close(),
  };
}

function listOf(workers: WorkerNotice[]): string {
  const byModel = groupBy(workers, ({ model, digest }) => `${model} (${digest.slice(0, 8)})`);
  return [...byModel].map(([model, those]) => `${model} on ${those.map(({ name }) => name).join(", ")}`).join("; ");
}
