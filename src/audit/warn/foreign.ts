// What works in another agent, and not in Pi.

import path from "node:path";
import { PI_COMMANDS } from "../../pi/names.ts";
import { some } from "../../shared/input/some.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import type { Harness } from "../read/harness.ts";
import { rowsOf } from "../read/markdown.ts";
import { nameInPi, winnersOf } from "../read/shadowed.ts";
import { withoutAsides } from "../stale/asides.ts";
import { instructionsIn } from "../stale/mentions.ts";

/** Claude Code fills these in a skill or a command. In Pi's shell they are empty. */
const CLAUDE_VARIABLE = /\$\{?CLAUDE_(SKILL_DIR|PLUGIN_ROOT|PROJECT_DIR)\b\}?(?=\/)/;
/** Claude Code runs this, and puts the output in its place. */
const INLINE_COMMAND = /(?<=^|\s)!`[^`]+`/;

export function foreignHabits(harness: Harness, findings: Finding[]): AuditWarning[] {
  const { files, hasOtherCode } = harness;
  const shortNames =
    hasOtherCode && harness.packages.some((name) => /skill|command/.test(name))
      ? []
      : skillsOnly(harness);
  const { resources, global, programs, packages } = harness;
  const mayHaveMore =
    packages.length > 0 ||
    programs.some(({ events }) => events.includes("resources_discover")) ||
    harness.launchers.loads.some(({ type }) => type === "skills");
  const skills = mayHaveMore
    ? undefined
    : [...resources, ...global.resources].map((one) => nameInPi(files, one));
  const kinds = new Map(findings.map((one) => [one.path, one.kind]));
  return instructionsIn(harness, findings).flatMap((file) => {
    const rows = rowsOf(files.text(file) ?? "");
    const warning = (line: number, text: string): AuditWarning => ({
      code: "not-in-pi",
      message: `${file}:${line} ${text}`,
      path: file,
      line,
    });
    const first = (pattern: RegExp, among = rows) =>
      among
        .flatMap(({ text, line }) =>
          (pattern.exec(text) ?? []).slice(0, 1).map((found) => ({ found, line })),
        )
        .slice(0, 1);
    const prose = rows.filter(({ isCode }) => !isCode);
    const isPis =
      files.relative(files.real(file)).startsWith(".pi/") &&
      /^(skill|prompt)$/.test(kinds.get(file) ?? "");
    const typed = prose.flatMap(({ text, line }) =>
      [
        ...text.matchAll(
          /(?<=\b(?:run|use|invoke|type|suggest|call)s?(?: the)? [`*]*)\/([\w-]+)(?![\w/:-]|\.\w)/gi,
        ),
      ]
        .filter(([, name = ""]) => shortNames.includes(name))
        .map(([command]) => ({ command, line })),
    );
    const absent = withoutAsides(prose.map(({ text }) => text)).flatMap((text, at) =>
      [...text.matchAll(/(?<![\w/])\/skill:([a-z\d]+(?:-[a-z\d]+)+)(?![\w*<{-])/g)]
        .filter(
          ([, name = ""]) => skills && !skills.includes(name) && !/\b(name|my|skill)\b/.test(name),
        )
        .map(([command]) => ({ command, line: prose[at]?.line ?? 1 })),
    );
    return [
      ...absent.slice(0, 1).map(
        ({ line }): AuditWarning => ({
          ...warning(
            line,
            `names ${some([...new Set(absent.map((one) => one.command))], 3)}, and Pi has no such skill. Correct the name, or add the skill.`,
          ),
          code: "dead-link",
        }),
      ),
      ...(isPis ? first(CLAUDE_VARIABLE) : []).map(({ found, line }) =>
        warning(line, `uses ${found}, which Pi does not set. Write the path itself.`),
      ),
      ...(isPis ? first(INLINE_COMMAND, prose) : []).map(({ line }) =>
        warning(line, "has a command after !, which Pi does not run. Tell the model to run it."),
      ),
      ...typed
        .slice(0, 1)
        .map(({ command, line }) =>
          warning(
            line,
            `says to use ${some([...new Set(typed.map((one) => one.command))], 3)}, which Pi sends to the model as text. A skill is /skill:${command.slice(1)}.`,
          ),
        ),
    ];
  });
}

/** The names of skills that no command has, here or in Claude Code. */
function skillsOnly({ files, resources, programs }: Harness): string[] {
  const taken = [...new Set(winnersOf(files, resources).values())];
  const named = (type: string) =>
    taken.flatMap((one) => (one.type === type && nameInPi(files, one)) || []);
  const commands = [
    ...PI_COMMANDS,
    ...named("prompts"),
    ...programs.flatMap((one) => one.commands),
  ];
  const mayAddMore = programs.some(({ sources }) =>
    sources.some(({ moreCommands }) => moreCommands),
  );
  const isClaudes = (name: string) =>
    [`skills/${name}`, `commands/${name}.md`].some((place) =>
      files.shape(path.posix.join(".claude", place)),
    );
  return mayAddMore
    ? []
    : named("skills").filter((name) => !commands.includes(name) && !isClaudes(name));
}
