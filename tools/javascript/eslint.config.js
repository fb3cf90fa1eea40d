// Run from the project's root. The files that tsconfig.json excludes are left out here too.

import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const { exclude } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"));

export default [
  { ignores: exclude.map((path) => path.replace("../../", "")) },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" },
  },
  { files: ["editors/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
