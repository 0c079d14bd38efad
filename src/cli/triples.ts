import { Command } from "commander";
import { KgToTextRequest } from "../core/schemas.js";
import type { Graph, ReadOptions } from "../input/index.js";
import { addGraphOptions, readOptions } from "./graph-options.js";
import { addGraphSources, graphSources, type SourceFlags } from "./graph-sources.js";
import { printLines, tell } from "./print.js";
import { tellSkipped, tripleLine } from "./verdict.js";

type Flags = ReadOptions & SourceFlags & { json?: boolean; perEntity?: boolean };

export function triplesCommand(): Command {
  const command = new Command("triples")
    .description("show what is read from a graph; loads no model")
    .option("--json", "print the triples, with their ids, and what was set aside, as JSON")
    .option("--per-entity", "print a request for each subject, one a line, to pipe to batch");
  return addGraphOptions(addGraphSources(command)).action(showTriples);
}

async function showTriples(files: string[], flags: Flags): Promise<void> {
  const { graphOf } = await import("../input/index.js");
  const { fromSources, read } = await import("../input/read.js");
  const { fieldsOf, requestsPerEntity } = await import("../input/requests.js");
  const sources = await graphSources(files, flags);
  const reading = await read(fromSources(sources), readOptions(flags), { perEntity: flags.perEntity });
  if (flags.perEntity) {
    await printLines(requestsPerEntity(reading, fieldsOf(reading, KgToTextRequest)), (it) => JSON.stringify(it));
    // A request holds only its own subject's entries, and no --json lists the rest.
    tellSkipped(reading.skips.list(), Infinity);
  } else {
    const graph = graphOf(reading);
    await (flags.json ? printLines(jsonLines(graph), String) : printLines(graph.triples, tripleLine));
    tellSkipped(graph.skipped);
  }
  if (reading.triples.length === 0) tell("warning: no triples were read.");
}

/** An item to a line: a dump's JSON is longer than a string can be. */
function* jsonLines({ triples, skipped }: Graph): Generator<string, void> {
  function* items(list: object[]) {
    for (const [index, item] of list.entries())
      yield `    ${JSON.stringify(item)}${index < list.length - 1 ? "," : ""}`;
  }
  yield '{\n  "triples": [';
  yield* items(triples);
  yield '  ],\n  "skipped": [';
  yield* items(skipped);
  yield "  ]\n}";
}
