import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "lecturekit/course/_slides/reveal/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { "max-len": ["error", 100] } },
];
