import { Command, Option } from "commander";
import { GraphtellError } from "../core/errors.js";
import { type KgToTextEvent, KgToTextRequest, type KgToTextResult } from "../core/schemas.js";
import type { ReadOptions } from "../input/index.js";
import { eventsWithSkipped, withSkipped } from "../input/with-skipped.js";
import { type CreateEngine, withEngine } from "./engine.js";
import { addGraphOptions, readOptions } from "./graph-options.js";
import { addGraphSources, graphSources, type SourceFlags } from "./graph-sources.js";
import {
  addModelOptions,
  addRequestOptions,
  type ModelFlags,
  type RequestFlags,
  requestOptions,
  switchVariable,
  wholeNumber,
} from "./options.js";
import { inline, print, printJson } from "./print.js";
import { tellCaveats, tripleLine } from "./verdict.js";

type Flags = ModelFlags &
  RequestFlags &
  ReadOptions &
  SourceFlags & {
    json?: boolean;
    stream?: boolean;
    cite?: boolean;
    perEntity?: boolean;
    out?: string;
    chunkSize?: number;
  };

export function textCommand(createEngine: CreateEngine): Command {
  const command = new Command("text")
    .description("describe a graph in checked prose")
    .option("--json", "print the whole result as JSON, or with --per-entity the summary")
    .addOption(new Option("--cite", "show each sentence with its triples").conflicts(["json", "stream"]))
    .option("--stream", "print each sentence, on its own line, once it is final (env: GRAPHTELL_STREAM)")
    .addOption(new Option("--no-stream").hideHelp());
  const perEntity = [
    new Option("--per-entity", "write a text for each entity or row to --out; run it again to resume or update"),
    new Option("--out <file>", "JSON Lines, or CSV if it ends in .csv: a table comes back with a text column"),
    new Option("--chunk-size <facts>", "cut a text of more facts into chunks that stand alone").argParser(
      wholeNumber(1),
    ),
  ];
  for (const option of perEntity) command.addOption(option.conflicts(["cite", "stream"]).helpGroup("Many texts:"));
  return addModelOptions(addRequestOptions(addGraphOptions(addGraphSources(command)))).action(
    async (files: string[], flags: Flags) => {
      const { perEntity, out, chunkSize } = flags;
      if (perEntity && out)
        return (await import("./per-entity.js")).describeEach(files, { ...flags, out }, createEngine);
      if (!perEntity && out === undefined && chunkSize === undefined) return describe(files, flags, createEngine);
      const message = perEntity
        ? "--per-entity writes to a file. Add --out texts.jsonl, or --out texts.csv."
        : "--out and --chunk-size are for a text for each entity. Add --per-entity, or drop them.";
      throw new GraphtellError("invalid_request", message);
    },
  );
}

async function describe(files: string[], flags: Flags, createEngine: CreateEngine): Promise<void> {
  const { readRequest } = await import("../input/requests.js");
  const stream = flags.cite ? false : (flags.stream ?? switchVariable("stream"));
  const [about] = [flags.entity ?? []].flat();
  const sources = await graphSources(files, flags);
  const { request, skipped } = await readRequest(KgToTextRequest, sources, readOptions(flags), {
    ...(await requestOptions(flags)),
    ...(stream !== undefined && { stream }),
    ...(about !== undefined && { about }),
    // The flag chooses the engine's adapter, and may be a folder, so the request names none.
    ...(flags.adapter !== undefined && { adapter: undefined }),
  });
  (await import("../engine/index.js")).checkRequest(request);

  // An unchecked text need not wait for the checker, nor download it.
  const loading = request.check === false ? { ...flags, verifier: "none" } : flags;
  await withEngine(createEngine, loading, async (engine) => {
    if (request.stream) return printEvents(eventsWithSkipped(engine.streamKgToText(request), skipped), flags);
    const result = withSkipped(await engine.kgToText(request), skipped);
    if (flags.json) printJson(result);
    else print(flags.cite ? cited(result) : result.text);
    tellCaveats(result);
  });
}

async function printEvents(events: AsyncIterable<KgToTextEvent>, { json }: Flags): Promise<void> {
  for await (const event of events) {
    if (json) printJson(event, 0);
    else if (event.event === "sentence") print(inline(event.data.text));
    if (event.event === "done") tellCaveats(event.data);
  }
}

function cited({ sentences, triples }: KgToTextResult): string {
  const blocks = sentences.map(({ text, writer, triples: indexes }) => [
    inline(text) + (writer === "model" ? "" : ` [${writer}]`),
    ...indexes.map((index) => `  ${tripleLine(triples[index]!)}`),
  ]);
  return blocks.flat().join("\n");
}
