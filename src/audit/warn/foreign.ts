// Instructions that rely on what Pi does not have: another agent's habits, or a skill that is not there.

import { some } from "../../shared/input/some.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import type { Harness } from "../read/harness.ts";
import { type Found, foundIn, rowsOf } from "../read/markdown.ts";
import { nameInPi } from "../read/shadowed.ts";
import { withoutAsides } from "../stale/asides.ts";
import { instructionsIn } from "../stale/mentions.ts";

/** Claude Code fills these in a skill or a command. In Pi's shell they are empty. */
const CLAUDE_VARIABLE = /\$\{?CLAUDE_(SKILL_DIR|PLUGIN_ROOT|PROJECT_DIR)\b\}?(?=\/)/g;
/** Claude Code runs this, and puts the output in its place. */
const INLINE_COMMAND = /(?<=^|\s)!`[^`]+`/g;
const SKILL_COMMAND = /(?<![\w/])\/skill:[a-z\d]+(-[a-z\d]+)+(?![\w*<{-])/g;

export function foreignHabits(harness: Harness, findings: Finding[]): AuditWarning[] {
  const { files } = harness;
  const kinds = new Map(findings.map((one) => [one.path, one.kind]));
  const skills = skillCommands(harness);
  return instructionsIn(harness, findings).flatMap((file) => {
    const rows = rowsOf(files.text(file) ?? "");
    const prose = rows.filter(({ isCode }) => !isCode);
    const told = (code: AuditWarning["code"], found: Found[], say: (names: string) => string) =>
      found.slice(0, 1).map(({ line }): AuditWarning => {
        const names = some([...new Set(found.map(({ text }) => text))], 3);
        return { code, message: `${file}:${line} ${say(names)}`, path: file, line };
      });
    // A skill that other agents read too may well have a part for one of them.
    const isOwnSkill =
      kinds.get(file) === "skill" && files.relative(files.real(file)).startsWith(".pi/");
    const isForPi = isOwnSkill || kinds.get(file) === "prompt";
    const meant = withoutAsides(prose.map(({ text }) => text)).map((text, at) => ({
      text,
      line: prose[at]?.line ?? 1,
    }));
    const absent = foundIn(meant, SKILL_COMMAND).filter(
      ({ text }) => skills && !skills.includes(text) && !/[:-](name|my|skill)\b/.test(text),
    );
    return [
      ...told(
        "dead-link",
        absent,
        (names) => `names ${names}, and Pi has no such skill. Correct the name, or add the skill.`,
      ),
      ...told(
        "not-in-pi",
        foundIn(isForPi ? rows : [], CLAUDE_VARIABLE),
        (names) => `uses ${names}, which Pi does not set. Write the path itself.`,
      ),
      ...told(
        "not-in-pi",
        foundIn(isForPi ? prose : [], INLINE_COMMAND),
        () => "has a command after !, which Pi does not run. Tell the model to run it.",
      ),
    ];
  });
}

/** Undefined where there may be more than audit can see. */
function skillCommands(harness: Harness): string[] | undefined {
  const { files, resources, global, programs, packages, launchers } = harness;
  const mayHaveMore =
    packages.length > 0 ||
    programs.some(({ events }) => events.includes("resources_discover")) ||
    launchers.loads.some(({ type }) => type === "skills");
  const skills = [...resources, ...global.resources].filter(({ type }) => type === "skills");
  return mayHaveMore ? undefined : skills.map((skill) => `/skill:${nameInPi(files, skill)}`);
}
