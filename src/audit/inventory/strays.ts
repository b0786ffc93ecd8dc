// Evidence that a file is meant for Pi and lies where Pi will not look.

import path from "node:path";
import { pinnedSchema } from "../../pi/package.ts";
import { RESOURCE_TYPES } from "../../pi/resources.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import type { Files } from "../../shared/input/files.ts";
import { isScript } from "../../shared/input/script.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { asRecord } from "../../shared/narrow.ts";
import { CONTEXT_FILES } from "../../shared/paths.ts";
import type { Kind } from "../codes.ts";
import type { Fix } from "../fix/fix.ts";
import { stray } from "../judgement.ts";
import type { Entry } from "./inventory.ts";
import { looksLikeExtension } from "./launchers.ts";

/** `to` is where the file would work as it is. */
type Evidence = [kind: Kind, reason: string, next: string, to?: string];

const FIXED: Record<string, Kind> = {
  "SYSTEM.md": "conventions",
  "APPEND_SYSTEM.md": "conventions",
  "settings.json": "settings",
  "mcp.json": "other",
};

/** What Pi reads only in the user's own folder. */
export const USERS_OWN = /^\.pi\/(models|keybindings|auth|trust)\.json$/;

/** Its name, or that of a folder above it, says that it was put out of use on purpose. */
export const isSetAside = (file: string): boolean =>
  /(^|[/._-])(archived?|archives|old|retired|deprecated|disabled|unused|legacy|attic|drafts?|backups?|bak|off|orig)(\/|$|\.\w+$)/i.test(
    file,
  );

export function strayEvidence(files: Files, file: string): Entry | undefined {
  const found = misnamed(files, file) ?? lostExtension(files, file) ?? lostResource(files, file);
  if (!found) return undefined;
  const [kind, reason, next, to] = found;
  const fix = to === undefined ? undefined : moving(files, file, to);
  return { kind, judgement: { ...stray("misplaced", reason, next), fix } };
}

/** No fix takes another file's place. */
export function moving(files: Files, from: string, to: string): Fix | undefined {
  return files.shape(to) || !files.isFile(from)
    ? undefined
    : { action: "move", from, to, summary: `Move ${from} to ${to}.` };
}

export const isMiscasedGuide = (files: Files, file: string): boolean =>
  /^(agents|claude)\.md$/i.test(file) &&
  !files.list(".").some((name) => CONTEXT_FILES.includes(name));

function misnamed(files: Files, file: string): Evidence | undefined {
  const name = file.replace(/^\.pi\//i, "");
  if (isMiscasedGuide(files, file)) {
    const to = file.toUpperCase().replace(/MD$/, "md");
    return ["conventions", `Where letter case counts, Pi reads only ${to}.`, "Rename it.", to];
  }
  if (/^(AGENTS|CLAUDE)\.md$/i.test(name)) {
    const atRoot = files.list(".").filter((other) => /^(AGENTS|CLAUDE)\b.*\.md$/i.test(other));
    const reason = `Pi does not look for ${name} in .pi/.`;
    return atRoot.length > 0
      ? ["conventions", reason, `Bring its text into ${atRoot[0]} or .pi/APPEND_SYSTEM.md.`]
      : [
          "conventions",
          reason,
          "Move it to the project's root.",
          name.toUpperCase().replace(/MD$/, "md"),
        ];
  }
  if (USERS_OWN.test(file))
    return [
      "settings",
      `Pi reads ${name} only in the user's own Pi folder.`,
      "Bring what it holds into ~/.pi/agent/.",
    ];
  if (nearest(file.replace(/\.(yml|json)$/, ".yaml"), [LOCAL_SETTINGS], 1)) {
    const reason = `Personal settings are read, and ignored by git, only as ${LOCAL_SETTINGS}.`;
    return ["settings", reason, "Rename it.", LOCAL_SETTINGS];
  }
  const usual = name
    .replace(/\.(jsonc|json5|ya?ml|toml)$/, ".json")
    .replace(/\.(txt|markdown)$/, ".md");
  const meant = name.includes("/") ? undefined : nearest(usual, Object.keys(FIXED), 1);
  if (!meant || !holdsWhatPiReads(meant, files.text(file) ?? "")) return undefined;
  const isOtherFormat = /\.(ya?ml|toml)$/.test(name);
  const next = isOtherFormat ? `Write it as JSON, in .pi/${meant}.` : `Move it to .pi/${meant}.`;
  const to = isOtherFormat ? undefined : `.pi/${meant}`;
  return [FIXED[meant] ?? "other", `Pi reads only .pi/${meant}.`, next, to];
}

/** A name that is close is not enough: acp.json is no misspelt mcp.json. */
function holdsWhatPiReads(meant: string, text: string): boolean {
  if (meant.endsWith(".md")) return true;
  const keys =
    meant === "mcp.json"
      ? ["mcpServers"]
      : Object.keys(asRecord(pinnedSchema("settings").properties));
  return [...text.matchAll(/(\w+)"?\s*[:=]/g)].some(([, key = ""]) => keys.includes(key));
}

function lostExtension(files: Files, file: string): Evidence | undefined {
  const [top, folder = "", ...rest] = file.split("/");
  const near =
    rest.length === 0 ||
    /^(hooks|tools|plugins)$/.test(folder) ||
    nearest(folder, ["extensions"], 2);
  if (top !== ".pi" || !near || !isScript(file.toLowerCase())) return undefined;
  if (!looksLikeExtension(files.text(file))) return undefined;
  const loadable = (name: string) =>
    `.pi/extensions/${name.replace(/\.[cm]?([jt]s)$/i, (_, ending) => `.${ending.toLowerCase()}`)}`;
  if (!file.startsWith(".pi/extensions/")) {
    const to = loadable(rest.join("/") || folder);
    return ["extension", "Pi looks for extensions only in .pi/extensions/.", "Move it there.", to];
  }
  if (!/\.[jt]s$/.test(file))
    return [
      "extension",
      "Pi finds only .ts and .js extensions.",
      "Change its ending.",
      loadable(rest.join("/")),
    ];
  if (rest.length > 1) {
    const isIndex = /^index\./i.test(rest.at(-1) ?? "");
    const to = loadable(`${rest[0]}/index${path.posix.extname(file)}`);
    const next = "Move it up to .pi/extensions/, or name it index.ts.";
    return ["extension", "In a subfolder Pi loads only index.ts.", next, isIndex ? to : undefined];
  }
  const index = ["index.ts", "index.js", "package.json"].find((name) =>
    files.shape(`.pi/extensions/${name}`),
  );
  if (!index) return undefined;
  return [
    "extension",
    `.pi/extensions/${index} hides the files beside it.`,
    `Load it from ${index}, or rename that.`,
  ];
}

function lostResource(files: Files, file: string): Evidence | undefined {
  const [top, folder = "", ...rest] = file.split("/");
  const name = path.posix.basename(file);
  const stem = path.posix.parse(name).name;
  const meant =
    rest.length > 0
      ? nearest(folder.replace(/^commands$/, "prompts"), RESOURCE_TYPES, 1)
      : undefined;
  const isMarkdown = /\.(md|markdown|mdx)$/i.test(name);

  if (meant === "skills" && (isMarkdown || !name.includes("."))) {
    const isNamedSo = /^skills?\./i.test(name);
    if (!isNamedSo && !/^---\n(.*\n)*?description:/.test(files.text(file) ?? "")) return undefined;
    const place = isNamedSo || rest.length > 1 ? rest.slice(0, -1) : [stem];
    const to = [top, "skills", ...place, "SKILL.md"].join("/");
    const reason = `Pi finds a skill only as ${top}/skills/<name>/SKILL.md, in that letter case.`;
    // SKILL.md makes all else in its folder part of that skill.
    const isAlone =
      isNamedSo || files.list(path.posix.dirname(file)).length === 1 || rest.length === 1;
    return ["skill", reason, `Move it to ${to}.`, place.length > 0 && isAlone ? to : undefined];
  }
  if (meant === "prompts" && (isMarkdown || name.endsWith(".txt"))) {
    const next = "Move it there, or name it under prompts in settings.";
    // In a subfolder it may be a part of another prompt, and commands/ may be another agent's.
    const isMeant = rest.length === 1 && folder !== "commands";
    const to = isMeant ? `.pi/prompts/${stem}.md` : undefined;
    return ["prompt", "Pi finds a prompt only as .pi/prompts/<name>.md.", next, to];
  }
  if (
    meant === "themes" &&
    /\.(json[c5]?|ya?ml)$/i.test(name) &&
    /\bcolors\b/.test(files.text(file) ?? "")
  )
    return [
      "theme",
      "Pi finds a theme only as .pi/themes/<name>.json.",
      "Move it there.",
      `.pi/themes/${stem}.json`,
    ];
  return undefined;
}
