import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

/** A folder imports only from those before it, so that no two can import each other. */
const folders = "core system models input facts story engine batch jobs lab mcp http cli".split(" ");

const layering = folders.map((folder, level) => {
  const regex = `^(\\.\\./)+(${[...folders.slice(level + 1), "main\\.js"].join("|")})(/|$)`;
  const message = `Import only from ${folders.slice(0, level + 1).join(", ")}.`;
  return {
    files: [`src/${folder}/**`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
  };
});

export default ts.config(
  { ignores: ["dist", ".venv"] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["playground/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/**"], rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
  layering,
);
