import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "lecturekit/course/_slides/reveal/", "**/vendor/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { "max-len": ["error", 100] } },
  // Some of its names come from scripts loaded on demand. `tsc` checks those against globals.d.ts.
  { files: ["lecturekit/course/_site/web/*.js"], rules: { "no-undef": "off" } },
];
