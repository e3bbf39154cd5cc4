import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", ".cache/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["reports/**/*.{js,mjs}"], languageOptions: { globals: { ...globals.browser, Chart: "readonly" } } },
];
