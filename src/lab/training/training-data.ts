import { existsSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../core/digest.js";
import { GraphtellError } from "../../core/errors.js";
import { graphKey, type RawTriple, requestGraphKey } from "../corpora/graph-key.js";
import { readRel2Text } from "../corpora/rel2text.js";
import { readWebnlg } from "../corpora/webnlg.js";
import { readOwnCorpus, type Split } from "../corpora/own-corpus.js";
import { factOf } from "../../facts/wording/fact-of.js";
import type { Corpora, Described } from "./examples.js";
import { Random } from "../../core/random.js";
import { spelt } from "../../core/spelling.js";
import { byAgreement, sampleOf } from "./samples.js";
import { disguised } from "./vary.js";

/** What an adapter's manifest and card say about its data. */
export interface Provenance {
  names: string[];
  /** Null if the data sets no terms. */
  license: string | null;
  /** Of the graphs in the train splits. */
  graphKeys: string[];
}

export interface TrainingData extends Provenance {
  train: Corpora;
  dev: Corpora;
  /** Of each source's content, wherever it lies. */
  hashes: { data: string | null; rel2text: string | null };
}

interface RawEntry {
  triples: RawTriple[];
  references: string[];
}

const WEBNLG_LICENSE = "CC-BY-NC-SA-4.0";
const REL2TEXT_LICENSE = "Apache-2.0";

/** Reads the train and dev splits of the project's corpus, and of a WebNLG release and Rel2Text if they are given. */
export async function readTrainingData(webnlg?: string, rel2text?: string): Promise<TrainingData> {
  const [train, dev] = [await readSplit("train", webnlg, rel2text), await readSplit("dev", webnlg, rel2text)];
  const hashOf = (...splits: RawEntry[][]): string =>
    digestOf(splits.map((entries) => entries.map(({ triples, references }) => [triples, references])));
  const hashes = {
    data: webnlg ? hashOf(train.graphs, dev.graphs) : null,
    rel2text: rel2text ? hashOf(train.singles, dev.singles) : null,
  };
  const own = { train: readOwnCorpus("corpus", "train"), dev: readOwnCorpus("corpus", "dev") };
  const release = train.release ? `WebNLG ${train.release}` : `WebNLG-format data ${hashes.data?.slice(0, 12)}`;
  const data = {
    names: [
      ...(webnlg ? [`${release}, train`] : []),
      ...(rel2text ? ["Rel2Text, train"] : []),
      "graphtell's corpus, train",
    ],
    license: webnlg ? WEBNLG_LICENSE : rel2text ? REL2TEXT_LICENSE : null,
    graphKeys: [
      ...[...train.graphs, ...train.singles].map(({ triples }) => graphKey(triples)),
      ...own.train.map(requestGraphKey),
    ],
    train: { own: own.train, graphs: train.graphs.map(inWords), singles: train.singles.map(inWords) },
    dev: { own: own.dev, graphs: dev.graphs.map(inWords), singles: dev.singles.map(inWords) },
    hashes,
  };
  requireUsable(data, []);
  return data;
}

const inWords = ({ triples, references }: RawEntry): Described => ({
  facts: triples.map((triple) => factOf([...triple], "wiki")),
  references,
});

async function readSplit(split: Split, webnlg: string | undefined, rel2text: string | undefined) {
  const corpus = webnlg ? await readWebnlg(webnlg, split) : undefined;
  if (corpus?.split === null) {
    const message = `${webnlg} has no train and dev splits. Give a folder or an archive that holds train/ and dev/.`;
    throw new GraphtellError("invalid_file", message);
  }
  return {
    release: corpus?.release,
    graphs: corpus?.entries ?? [],
    singles: rel2text ? await readSingles(rel2text, split) : [],
  };
}

async function readSingles(folder: string, split: Split): Promise<RawEntry[]> {
  const file = [`${split}.json`, `${split}.json.gz`].map((name) => join(folder, name)).find(existsSync);
  if (!file) {
    const message = `${folder} has no ${split}.json or ${split}.json.gz. Give ${spelt("rel2text")} the folder of Rel2Text's parts.`;
    throw new GraphtellError("invalid_file", message);
  }
  return (await readRel2Text(file)).map(({ triple, text }) => ({ triples: [triple], references: [text] }));
}

/** Each corpus must be able to give `ExampleStream` a sample. */
export function requireUsable(data: Pick<TrainingData, Split | "hashes">, unspellable: readonly string[]): void {
  const random = new Random("check");
  const canShow = ({ facts, references }: Described): boolean => {
    const [typical] = byAgreement(references).flatMap((reference) => sampleOf(facts, reference) ?? []);
    return Boolean(typical && disguised(typical, unspellable, random));
  };

  for (const split of ["train", "dev"] as const) {
    const { graphs, singles, pairs } = data[split];
    const refusal = (flag: string, advice: string) =>
      new GraphtellError(
        "invalid_file",
        `No text in the ${split} split of ${flag} can be learnt from. A text must hold each value of its triples, ` +
          `no other name or number, and only characters that the model can write. ${advice}`,
      );
    if (data.hashes.data && !pairs && !graphs.some(canShow))
      throw refusal(spelt("data"), "Give a whole WebNLG release.");
    if (data.hashes.rel2text && !(pairs && split === "dev") && !singles.some(canShow))
      throw refusal(spelt("rel2text"), "Give the released parts.");
  }
}
