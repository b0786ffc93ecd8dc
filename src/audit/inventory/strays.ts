// Evidence that a file is meant for Pi and lies where Pi will not look.
import path from "node:path";
import { isScript } from "../../input/script-name.ts";
import { nearest } from "../../input/suggest.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import type { Kind } from "../finding.ts";
import { stray, type Verdict } from "../read/verdict.ts";
import type { Files } from "./files.ts";
import { RESOURCES } from "./resources.ts";

export interface Stray {
  kind: Kind;
  verdict: Verdict;
}

const FIXED: Record<string, Kind> = {
  "SYSTEM.md": "conventions",
  "APPEND_SYSTEM.md": "conventions",
  "settings.json": "settings",
  "mcp.json": "other",
};

const found = (kind: Kind, reason: string, next: string): Stray => ({
  kind,
  verdict: stray(reason, next),
});

export function strayEvidence(files: Files, file: string): Stray | undefined {
  return misnamed(file) ?? lostExtension(files, file) ?? lostResource(files, file);
}

function misnamed(file: string): Stray | undefined {
  const name = file.replace(/^\.pi\//i, "");
  if (/^(AGENTS|CLAUDE)\.md$/i.test(name)) {
    return found(
      "conventions",
      `Pi does not look for ${name} in .pi/.`,
      "Move it to the project's root.",
    );
  }
  if (/^(models|keybindings|auth|trust)\.json$/.test(name)) {
    return found(
      "settings",
      `Pi reads ${name} only in the user's own Pi folder.`,
      "Move it to ~/.pi/agent/.",
    );
  }
  if (nearest(file.replace(/\.(yml|json)$/, ".yaml"), [LOCAL_SETTINGS], 1)) {
    const reason = `Personal settings are read, and ignored by git, only as ${LOCAL_SETTINGS}.`;
    return found("settings", reason, "Rename it.");
  }
  const usual = name
    .replace(/\.(jsonc|json5|ya?ml|toml)$/, ".json")
    .replace(/\.(txt|markdown)$/, ".md");
  const meant = name.includes("/") ? undefined : nearest(usual, Object.keys(FIXED), 1);
  return meant
    ? found(FIXED[meant] ?? "other", `Pi reads only .pi/${meant}.`, `Move it to .pi/${meant}.`)
    : undefined;
}

function lostExtension(files: Files, file: string): Stray | undefined {
  const [, folder = "", ...rest] = file.split("/");
  const near =
    rest.length === 0 ||
    /^(hooks|tools|plugins)$/.test(folder) ||
    nearest(folder, ["extensions"], 2);
  const text = near && isScript(file.toLowerCase()) ? (files.text(file) ?? "") : "";
  if (
    !/\bexport\s+default\b|\bmodule\.exports\s*=/.test(text) ||
    !/\bExtensionAPI\b|\bpi\b/.test(text)
  )
    return undefined;
  if (!file.startsWith(".pi/extensions/")) {
    return found("extension", "Pi looks for extensions only in .pi/extensions/.", "Move it there.");
  }
  const index = ["index.ts", "index.js", "package.json"].find((name) =>
    files.shape(`.pi/extensions/${name}`),
  );
  if (!/\.[jt]s$/.test(file))
    return found("extension", "Pi finds only .ts and .js extensions.", "Change its ending.");
  if (rest.length > 1) {
    return found(
      "extension",
      "In a subfolder Pi loads only index.ts.",
      "Move it up to .pi/extensions/, or name it index.ts.",
    );
  }
  return index
    ? found(
        "extension",
        `.pi/extensions/${index} hides the files beside it.`,
        `Load it from ${index}, or rename that.`,
      )
    : undefined;
}

function lostResource(files: Files, file: string): Stray | undefined {
  const [top, folder = "", ...rest] = file.split("/");
  const name = path.posix.basename(file);
  const meant =
    rest.length > 0
      ? nearest(folder.replace(/^commands$/, "prompts"), Object.keys(RESOURCES), 1)
      : undefined;
  const inPlace = top === ".pi" && folder === meant;
  const isMarkdown = /\.(md|markdown|mdx)$/i.test(name);

  if (meant === "skills" && isMarkdown) {
    const isSkill =
      /^skills?\./i.test(name) || /^---\n(.*\n)*?description:/.test(files.text(file) ?? "");
    const reason = "Pi finds a skill only as .pi/skills/<name>/SKILL.md, in that letter case.";
    return isSkill
      ? found("skill", reason, inPlace ? "Rename it to SKILL.md." : "Move it there.")
      : undefined;
  }
  if (meant === "prompts" && (isMarkdown || name.endsWith(".txt"))) {
    return found(
      "prompt",
      "Pi finds a prompt only as .pi/prompts/<name>.md.",
      "Move it there, or name it under prompts in settings.",
    );
  }
  if (meant === "themes" && /\.(json[c5]?|ya?ml)$/i.test(name)) {
    return found("theme", "Pi finds a theme only as .pi/themes/<name>.json.", "Move it there.");
  }
  return undefined;
}
