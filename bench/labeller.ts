/**
 * Measures a domain's labeller on every dev text, where `train story` takes a sample.
 * Usage: tsx bench/labeller.ts DOMAIN TRAIN DEV [CONCEPTNET]
 */
import { openLabeller } from "../src/models/onnx/index.js";
import { Layout } from "../src/models/onnx/layout.js";
import { readStories } from "../src/lab/corpora/stories.js";
import { resolveDomain } from "../src/story/domain/folders.js";
import { Corpus, splitTexts } from "../src/lab/training/story/corpus.js";
import { measureLabeller } from "../src/lab/training/story/measure-labeller.js";

const [domain, trainFile, devFile, conceptNetFile] = process.argv.slice(2) as [string, string, string, string?];
const { paths } = await resolveDomain(domain);
const texts = splitTexts(await readStories(trainFile), await readStories(devFile), await Layout.read(paths.tokenizer));
const corpus = await Corpus.build(texts, conceptNetFile);
const labeller = await openLabeller({ weights: paths.labeller, tokenizer: paths.tokenizer }, 1);
const sentences = texts.dev.flatMap(({ target }) => target).length;
console.log(JSON.stringify(await measureLabeller(corpus, labeller, new AbortController().signal, sentences), null, 2));
await labeller.close();
