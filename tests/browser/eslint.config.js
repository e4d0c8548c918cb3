import js from "@eslint/js";
import globals from "globals";

// The patterns are relative to the top of the repository, where `npm run lint` starts ESLint.
export default [
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // The tests hand functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
