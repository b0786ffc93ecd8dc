// Settings that do nothing. Pi allows unknown keys, so its schema passes them all.

import path from "node:path";
import { extensionCode } from "../../pi/installed.ts";
import { PI_FORMER_SETTINGS, PI_GLOBAL_SETTINGS } from "../../pi/names.ts";
import { isNewer, ownSchema, pinnedSchema, schemaOf } from "../../pi/package.ts";
import { TESTED_PI } from "../../pi/version.ts";
import { PERSONAL } from "../../runtime/project/agent-folder.ts";
import { MODEL_ROLES } from "../../runtime/shared/settings-format.ts";
import { nearest } from "../../shared/input/suggest.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import type { Fix } from "../fix/fix.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import { agentFolderMover } from "../read/doubt.ts";
import type { Harness } from "../read/harness.ts";
import { lineOfKey } from "../read/json.ts";
import { says, uses } from "../read/program.ts";

interface Schema {
  properties?: Record<string, Schema>;
}

const EACH_ROLE = Object.fromEntries(MODEL_ROLES.map((role) => [role, {}]));
const withOurs = ({ properties }: Schema): Schema => ({
  properties: {
    ...properties,
    harness: { properties: { ...EACH_ROLE, fallbacks: { properties: EACH_ROLE } } },
  },
});
const MOST_KEYS = 20;
const MOST_READERS = 100;

export async function deadSettings(harness: Harness, findings: Finding[]): Promise<AuditWarning[]> {
  const { files, settings, pi } = harness;
  if (!findings.some(({ path: file }) => file === SETTINGS)) return [];
  const warning = (keys: string[], text: string, fix?: Fix): AuditWarning => {
    const line = lineOfKey(files.text(SETTINGS) ?? "", keys);
    const message = `${SETTINGS}:${line} ${keys.join(".")} ${text}`;
    return { code: "dead-setting", message, path: SETTINGS, line, fix };
  };

  const unknownTo = (schema: Schema) => unknownKeys(settings, withOurs(schema));
  const isUnread = isNewer(pi) && !ownSchema("settings", pi);
  const strange = isUnread ? [] : unknownTo(schemaOf("settings", pi)).slice(0, MOST_KEYS);
  const neverKnown = strange.length > 0 ? unknownTo(pinnedSchema("settings")) : [];
  const isRead = strange.length > 0 ? await readersOfSettings(harness) : () => false;
  const warnings = strange.flatMap(({ keys, known, siblings }) => {
    const key = keys.at(-1) ?? "";
    const name = keys.join(".");
    const isFormer = Object.hasOwn(PI_FORMER_SETTINGS, name);
    const meant = nearest(key, known, key.length > 5 ? 2 : 1) ?? nearest(`default${key}`, known, 0);
    if (isRead(key) || (keys.length === 1 && harness.packages.length > 0 && !meant && !isFormer))
      return [];
    if (!neverKnown.some((one) => one.keys.join(".") === name))
      return warning(
        keys,
        `does nothing in your Pi ${pi?.version}, though Pi ${TESTED_PI.newest} has it.`,
      );
    const what = `is ${isFormer ? "no longer" : "not"} a setting of Pi's, and does nothing.`;
    const elsewhere =
      name === "mcpServers" ? "Pi reads it in .pi/mcp.json." : isFormer && PI_FORMER_SETTINGS[name];
    if (elsewhere) return warning(keys, `${what} ${elsewhere}`);
    if (isFormer) {
      const summary = `Remove ${name} from ${SETTINGS}.`;
      return warning(keys, `${what} Remove it.`, { action: "edit-setting", keys, summary });
    }
    // To remove it would hide that something was wanted, and would not bring that about.
    if (!meant) return warning(keys, `${what} Pi's docs/settings.md has those that it reads.`);
    const summary = `Rename ${name} to ${meant} in ${SETTINGS}.`;
    const fix: Fix = { action: "edit-setting", keys, to: meant, summary };
    const isSure =
      !siblings.includes(meant) && !isNewer(pi) && nearest(key, known, key.length > 9 ? 2 : 1);
    return warning(keys, `${what} Did you mean ${meant}?`, isSure ? fix : undefined);
  });

  const global = PI_GLOBAL_SETTINGS.filter((key) => key in settings);
  for (const key of global.length > 0 && !(await agentFolderMover(harness)) ? global : [])
    warnings.push(
      warning([key], "does nothing in a project. Move it to ~/.pi/agent/settings.json."),
    );
  const theme = unknownTheme(harness, findings);
  if (theme)
    warnings.push(warning(["theme"], `is ${theme}, and no theme has that name. Correct it.`));
  return warnings;
}

/** Pi hands unknown keys on. Gives whether any code that reads the settings looks one up. */
async function readersOfSettings(harness: Harness): Promise<(key: string) => boolean> {
  const { files, programs, global } = harness;
  const sources = programs
    .filter(
      (program) =>
        uses(program, /^(getSettings|SettingsManager|settingsManager)$/) ||
        says(program, /settings\.json/),
    )
    .flatMap((program) => program.sources);
  const parsed = new Set(harness.sources.map(({ file }) => file));
  const others = (await harness.git.filesHolding(["settings.json"]))
    .filter((file) => !parsed.has(file) && !/\.(mdx?|txt|jsonl?)$/.test(file))
    .slice(0, MOST_READERS)
    .map((file) => files.text(file) ?? "")
    .filter((text) => /\.pi\b/.test(text));
  const globals = extensionCode(global.folder)
    .filter(([file]) => !file.endsWith(PERSONAL.extension))
    .map(([, code]) => code)
    .filter((code) => /getSettings|settings\.json/i.test(code));
  const words = new Set(
    [...others, ...globals].flatMap((text) => text.match(/(?<=[."'`])[\w-]+/g) ?? []),
  );
  return (key) =>
    words.has(key) ||
    sources.some(({ lookedUp, strings }) => lookedUp.has(key) || strings.has(key));
}

function unknownKeys(
  value: unknown,
  { properties }: Schema,
  above: string[] = [],
): { keys: string[]; known: string[]; siblings: string[] }[] {
  if (!properties || typeof value !== "object" || !value) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const keys = [...above, key];
    if (Object.hasOwn(properties, key)) return unknownKeys(inner, properties[key] ?? {}, keys);
    // JSON has no comments, so people write them as keys.
    return /^[_$/#]/.test(key)
      ? []
      : [{ keys, known: Object.keys(properties), siblings: Object.keys(value) }];
  });
}

function unknownTheme(
  { files, settings, global, packages, programs }: Harness,
  findings: Finding[],
): string | undefined {
  const themes = findings.filter(({ kind }) => kind === "theme");
  const mayComeFromElsewhere =
    packages.length > 0 ||
    settings.themes ||
    global.settings.themes ||
    programs.some(({ events }) => events.includes("resources_discover"));
  // A theme that is broken or lost has its own line in the report.
  if (
    typeof settings.theme !== "string" ||
    mayComeFromElsewhere ||
    themes.some(({ status }) => status !== "built")
  )
    return undefined;
  const paths = [
    ...themes.map(({ path: file }) => file),
    ...files.list(path.join(global.folder, "themes")),
  ];
  const names = ["dark", "light", "system", ...paths.map((file) => files.json(file).name)];
  return settings.theme.split("/").find((name) => !names.includes(name.trim()));
}
