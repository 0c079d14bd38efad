import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/core/package.js";
import { folderOf } from "./models/store/tiny-t5.js";

const json = (path: string) => JSON.parse(readFileSync(packagePath(path), "utf8"));

test("users get every prebuilt llama.cpp of the tested release, and not the package that may compile one", () => {
  expect(json("package.json").optionalDependencies).toEqual(
    json("node_modules/node-llama-cpp/package.json").optionalDependencies,
  );
  expect(json("package-lock.json").packages["node_modules/node-llama-cpp"].dev).toBe(true);
});

test("the image keeps only the builds for its own CPU", () => {
  const { platform, arch } = process;
  const ort = "onnxruntime-node/bin/napi-v3";
  const kept = [
    `@libsql/${platform}-${arch}-gnu`,
    `@node-llama-cpp/${platform}-${arch}`,
    `${ort}/${platform}/${arch}`,
    "zod",
  ];
  const unused = [
    ...[`@libsql/${platform}-${arch}-musl`, `@node-llama-cpp/${platform}-${arch}-cuda`],
    ...["@node-llama-cpp/linux-armv7l", `${ort}/aix/${arch}`, `${ort}/${platform}/mips`],
  ];
  const modules = folderOf(Object.fromEntries([...kept, ...unused].map((folder) => [`${folder}/file`, ""])));
  execFileSync(process.execPath, [packagePath("native/trim.js"), modules]);
  const files = readdirSync(modules, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ parentPath }) => relative(modules, parentPath).replaceAll("\\", "/")).sort()).toEqual(kept);
});
