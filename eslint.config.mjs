import js from "@eslint/js";
import globals from "globals";

// These are older than the check.
const UNCHECKED = [
  ...["acts", "check", "clock", "dom", "main", "pieces", "senses", "setup", "signals", "table"],
  ...["tryout", "welcome", "games/chase", "games/dominoes", "games/keypad", "teacher/teacher"],
];

export default [
  { ignores: [".*/", ...UNCHECKED.map((name) => `tableref/web/static/${name}.js`)] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
