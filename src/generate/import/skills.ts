// Claude Code's skills. Pi is pointed at one that it would read as Claude Code does, and has not loaded already.
import path from "node:path";
import { resourcesFoundIn, skillsSharedIn } from "../../pi/resource-folders.ts";
import { asRecord } from "../../shared/narrow.ts";
import { toSlug } from "../detect/name.ts";
import type { RenderedFile } from "../render/file.ts";
import { claimCommand, promptFrom, type Resources } from "./commands.ts";
import { copyOf, isCopy, isNo, isYes, textIn } from "./copy.ts";
import { Names } from "./names.ts";
import type { Markdown, Originals } from "./originals.ts";
import { noteWhatPiSkips } from "./passed-over.ts";
import { skillBody, takesArguments } from "./placeholders.ts";
import type { Settings } from "./settings.ts";
import type { Taken } from "./taken.ts";

const VALID_NAME = /^[a-z\d-]{1,64}$/;
const HIDDEN = "disable-model-invocation";

interface Skill extends Markdown {
  file: string;
  folder: string;
  /** Its name in Pi. Claude Code goes by the folder's. */
  name: string;
  /** The model may not start it. */
  isHidden: boolean;
}

function skillFiles(originals: Originals): string[] {
  const all = originals.files(".claude/skills", /^skill\.md$/i);
  // All that is inside a skill's folder is part of that skill.
  const isInner = (file: string) =>
    all.some((other) => other !== file && file.startsWith(`${path.posix.dirname(other)}/`));
  return all.filter((file) => !isInner(file));
}

const skillNameOf = (file: string, { keys }: Markdown): string =>
  textIn(keys.name) ?? path.posix.basename(path.posix.dirname(file));

export const skillNames = (originals: Originals): string[] =>
  skillFiles(originals).map((file) => skillNameOf(file, originals.markdown(file)));

/** By name, the team's own skills that Pi finds by itself and accepts. */
function loadedSkills(originals: Originals, taken: Taken): Map<string, string> {
  const found = [
    ...skillsSharedIn(originals.disk, ".agents/skills"),
    ...resourcesFoundIn(originals.disk, "skills", ".pi/skills"),
  ];
  return new Map(
    found.flatMap(({ path: file, hiddenBy }) => {
      if (hiddenBy || taken.isGenerated(file) || isCopy(originals.text(file))) return [];
      const skill = originals.markdown(file);
      return isAccepted(skill) ? [[skillNameOf(file, skill), file]] : [];
    }),
  );
}

const isAccepted = ({ isValid, keys }: Markdown): boolean => isValid && !!textIn(keys.description);

export function importSkills(
  originals: Originals,
  settings: Settings,
  taken: Taken,
  prompts: Names,
): Resources {
  const result: Resources = { pointed: [], copies: [] };
  const names = new Names(originals, ".pi/skills/*/SKILL.md", taken.skill);
  const loaded = loadedSkills(originals, taken);
  for (const file of skillFiles(originals)) {
    const original = originals.markdown(file);
    const folder = path.posix.dirname(file);
    const command = path.posix.basename(folder);
    const override = asRecord(settings.keys.skillOverrides)[command];
    const isHidden =
      isYes(original.keys[HIDDEN]) ||
      override === "off" ||
      override === "user-invocable-only" ||
      settings.stops("Skill", command);
    const skill = { ...original, file, folder, name: skillNameOf(file, original), isHidden };
    const earlier = names.earlier(file);
    const twin = loaded.get(skill.name);
    const isOther = twin !== undefined && originals.markdown(twin).body !== skill.body;

    if (twin && !(isOther && earlier)) {
      noteTwin(originals, skill, twin, isOther);
      if (earlier) result.copies.push(retired(originals, skill, earlier, twin));
      if (isOther) continue;
    } else {
      const isAsItIs = !earlier && isReadAlike(skill);
      const isNameKept = !earlier && (isAsItIs || VALID_NAME.test(skill.name));
      const own = isNameKept && !taken.skill(skill.name) ? skill.name : slugOf(skill);
      const name = names.claim(file, earlier === skill.name ? earlier : own);
      if (isAsItIs && name === skill.name) result.pointed.push(folder);
      else result.copies.push(skillCopy(skill, name));
      originals.brought.push({ from: folder, as: `/skill:${name}` });
    }
    // Only a prompt has its arguments filled in.
    if (takesArguments(skill) && !isNo(skill.keys["user-invocable"]) && override !== "off") {
      const name = claimCommand(prompts, file, command);
      result.copies.push(promptFrom(originals, file, name, preface(skill)));
      originals.brought.push({ from: folder, as: `/${name}` });
    }
    if (override === "off") {
      const why = "skillOverrides turns it off. In Pi you can still start it.";
      originals.leave(file, why, "There is nothing to do.");
    }
    noteWhatPiSkips(originals, file, skill);
  }
  return result;
}

const slugOf = ({ name }: Skill): string => toSlug(name) || "skill";

const isReadAlike = (skill: Skill): boolean =>
  isAccepted(skill) &&
  skill.file.endsWith("/SKILL.md") &&
  !/\s/.test(skill.name) &&
  !textIn(skill.keys.when_to_use) &&
  skill.isHidden === (skill.keys[HIDDEN] === true) &&
  skillBody(skill, skill.folder) === skill.body;

/** Says how the skill that Pi has under this name falls short of Claude Code's. */
function noteTwin(originals: Originals, skill: Skill, twin: string, isOther: boolean): void {
  const leave = (why: string, next: string) =>
    originals.leave(skill.file, `Pi loads ${twin} under this name, ${why}`, next);
  if (isOther) leave("and its text differs.", "To have both, rename one, and import again.");
  else if (/\$\{CLAUDE_(SKILL_DIR|PROJECT_DIR|SESSION_ID|EFFORT)\}/.test(skill.body))
    leave("and does not fill in its CLAUDE_ variables.", "Give paths from the skill's folder.");
  if (skill.isHidden && originals.markdown(twin).keys[HIDDEN] !== true)
    leave("and lets the model start it.", `Write \`${HIDDEN}: true\` there.`);
}

/** An import deletes nothing, so a copy that doubles a skill is hidden from the model. */
function retired(originals: Originals, skill: Skill, name: string, twin: string): RenderedFile {
  const why = `An earlier import copied it, though Pi loads ${twin}.`;
  originals.leave(skill.file, why, `Delete .pi/skills/${name}/.`);
  // Under the same name the copy is the one that Pi takes, so the model has it once already.
  return skillCopy({ ...skill, isHidden: skill.isHidden || name !== skill.name }, name);
}

/** A skill that Pi can load, which sends the model to the files beside the original. */
function skillCopy(skill: Skill, name: string): RenderedFile {
  const { file, folder, keys, body } = skill;
  const description = [
    textIn(keys.description) ?? /^[^#\s].*/m.exec(body)?.[0] ?? name,
    textIn(keys.when_to_use) ?? [],
  ];
  const head = {
    name,
    description: description.flat().join(" ").slice(0, 1024),
    [HIDDEN]: skill.isHidden || undefined,
  };
  const text = preface(skill) + skillBody(skill, folder);
  return copyOf(file, `.pi/skills/${name}/SKILL.md`, head, text);
}

const preface = ({ folder }: Skill): string =>
  `This skill's own folder is ${folder}/, from the project's root.\n\n`;
