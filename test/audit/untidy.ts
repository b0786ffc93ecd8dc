// A hand-written harness with eight problems that `audit --fix` can mend, and two whose fix would be a guess.
import { GREETER, repository, skill } from "../support/survey.ts";

export const SETTINGS = `\uFEFF{
\t"defaultModle": "big",
\t"skills": ["kit", "../gone"],
\t"prompts": ["../asks/*"],
\t"colour": true
}
`.replaceAll("\n", "\r\n");

export const untidy = () =>
  repository({
    ".gitignore": "extensions/\n",
    ".pi/settings.json": SETTINGS,
    ".pi/append_system.md": "Be brief.\n",
    ".pi/extensions/first.ts": GREETER,
    ".pi/extension/second.ts": GREETER.replace("greet", "wave"),
    ".pi/skills/tidy/skill.md": skill("tidy"),
    ".pi/skill/ship/SKILL.md": skill("ship"),
    ".pi/skill/ship/scripts/ship.sh": "make ship\n",
    "kit/pack/SKILL.md": skill("pack"),
    "asks/why.md": "Say why.\n",
  });
