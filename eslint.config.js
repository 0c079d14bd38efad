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

/** Messages outside `cli/` also reach the library's and the service's users, who have no flags. */
const FLAG = "/(^|[^-\\w])--[a-z]/";
const spelling = {
  files: ["src/**"],
  // The others start Python or Node, whose flags these are.
  ignores: ["src/cli/**", "src/lab/training/{python,trainer-process}.ts", "src/system/child/child.ts"],
  rules: {
    "no-restricted-syntax": [
      "error",
      {
        selector: `Literal[value=${FLAG}], TemplateElement[value.raw=${FLAG}]`,
        message: 'Name a setting with spelt("labelColumn") from core/spelling.ts.',
      },
      {
        selector: "CallExpression[callee.name='spelt']:not(:function *)",
        message: "The spelling is not chosen yet when a module loads. Make the message in a function.",
      },
    ],
  },
};

export default ts.config(
  { ignores: ["dist", ".venv"] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["playground/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/**"], rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
  layering,
  spelling,
);
