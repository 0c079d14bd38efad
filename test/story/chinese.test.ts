import fc from "fast-check";
import { expect, test } from "vitest";
import { readStories } from "../../src/lab/corpora/stories.js";
import { measureStories } from "../../src/lab/evaluation/story-measures.js";
import { isChinese } from "../../src/core/script.js";
import { chineseSentences } from "../../src/core/language/chinese.js";
import { conceptsIn, isSentence, isTitle, wordsOf } from "../../src/story/concepts/words.js";
import { fakeStoryteller } from "../support/storyteller.js";
import { tempFile } from "../support/temp-file.js";

test("a text is Chinese by most of its words, whatever it names", () => {
  expect(["nike air 经典跑鞋", "Mr Li (李) went to Beijing (北京).", "42"].map(isChinese)).toEqual([
    true,
    false,
    false,
  ]);
});

test("concepts are words of two characters or more, without stop words", () => {
  expect(conceptsIn(wordsOf("我们的衣服非常柔软，而且舒适。"))).toEqual(["衣服", "柔软", "舒适"]);
  expect([isTitle("柔软的衣服"), isTitle("衣服很柔软。"), isSentence("衣服很柔软。")]).toEqual([true, false, true]);
});

test("a chain of clauses is cut into even sentences, and a short sentence is left whole", async () => {
  const clause = "柔软的面料穿着舒适又透气";
  const chain = Array(4).fill(clause).join("，");
  const half = `${clause}，${clause}。`;
  const lines = [{ source: "衣服", target: [chain, "他说：“好，真好！”"] }, { text: "衣服很好。只要1,000元！" }];
  expect(await readStories(tempFile("zh.jsonl", lines.map((line) => JSON.stringify(line)).join("\n")))).toEqual([
    { source: "衣服", target: [half, half, "他说：“好，真好！”"] },
    { source: "衣服很好。", target: ["只要1,000元！"] },
  ]);
});

test("cutting loses no word, and gives only finished sentences", () => {
  const lettersOf = (text) => text.replace(/\P{L}/gu, "");
  const texts = fc.array(fc.constantFrom("柔软的面料", "a", "，", "。", "！", "”", "；", " "), { size: "large" });
  const holds = (parts) => {
    const sentences = chineseSentences(parts.join(""));
    return lettersOf(sentences.join("")) === lettersOf(parts.join("")) && sentences.every(isSentence);
  };
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns: 60 });
});

test("Chinese is measured in words", () => {
  const { system } = measureStories([["衣服柔软，衣服舒适。"]], [{ source: "衣服", target: ["衣服舒适。"] }]);
  expect(system).toMatchObject({ tokeniser: "chinese", tokens: 6, dist: [5, 5, 4] });
});

test("sentences follow without a space, and one that repeats four words is passed over", async () => {
  const candidates = () => ["衣服非常柔软，颜色鲜艳。", "衣服非常柔软，质量可靠，价格便宜，值得购买。", "设计简单。"];
  const storyteller = fakeStoryteller({ candidates, follows: (text) => (text.includes("颜色") ? 99 : text.length) });
  const { text, sentences } = await storyteller.story({ topic: "衣服", sentences: 2, seed: 1 });
  expect(text).toBe("衣服非常柔软，颜色鲜艳。设计简单。");
  expect(sentences.map(({ start, end }) => text.slice(start, end))).toEqual(sentences.map((each) => each.text));
});
