// Settings that do nothing. Pi allows unknown keys, so its schema passes them all.
import path from "node:path";
import { nearest } from "../../input/suggest.ts";
import { expandHome } from "../../pi/locate.ts";
import { PI_GLOBAL_SETTINGS } from "../../pi/names.ts";
import type { Warning } from "../../report/warning.ts";
import { ROLES } from "../../runtime/team/personas.ts";
import type { Finding } from "../finding.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import { strings } from "../inventory/resources.ts";
import type { Harness } from "../read/harness.ts";
import { lineOfKey, type Schema, SETTINGS_SCHEMA } from "../read/json.ts";

const EACH_ROLE = Object.fromEntries(ROLES.map((role) => [role, {}]));
const KNOWN: Schema = {
  properties: {
    ...SETTINGS_SCHEMA.properties,
    harness: { properties: { ...EACH_ROLE, fallbacks: { properties: EACH_ROLE } } },
  },
};
const MOST_KEYS = 20;

export function deadSettings(harness: Harness, findings: Finding[]): Warning[] {
  const { files, settings, programs, packages } = harness;
  if (!findings.some(({ path: file, status }) => file === SETTINGS && status === "built"))
    return [];
  const warning = (keys: string[], text: string, code = "dead-setting") => ({
    code,
    message: `${SETTINGS}:${lineOfKey(files.text(SETTINGS) ?? "", keys)} ${keys.join(".")} ${text}`,
  });
  const isRead = (key: string) =>
    programs.some(({ sources }) =>
      sources.some(({ names, strings }) => names.has(key) || strings.has(key)),
    );

  const warnings = unknownKeys(settings, KNOWN)
    .slice(0, MOST_KEYS)
    .flatMap(({ keys, known }) => {
      const key = keys.at(-1) ?? "";
      const meant = nearest(key, known, 2) ?? nearest(`default${key}`, known, 0);
      if (keys.length === 1 && ((isRead(key) && !meant) || (packages.length > 0 && !meant)))
        return [];
      return [
        warning(
          keys,
          `is not a setting of Pi's, and does nothing. ${meant ? `Did you mean ${meant}?` : "Remove it."}`,
        ),
      ];
    });
  for (const key of PI_GLOBAL_SETTINGS.filter((key) => key in settings)) {
    warnings.push(
      warning([key], "does nothing in a project. Move it to ~/.pi/agent/settings.json."),
    );
  }
  const theme = unknownTheme(harness, findings);
  if (theme)
    warnings.push(warning(["theme"], `is ${theme}, and no theme has that name. Correct it.`));
  for (const source of strings(settings.packages).filter((source) => /^[./~]/.test(source))) {
    if (!files.shape(expandHome(source, files.at(".pi")))) {
      warnings.push(
        warning(
          ["packages"],
          `names ${source}, which is not there. Correct the path, or remove it.`,
          "dead-path",
        ),
      );
    }
  }
  return warnings;
}

function unknownKeys(
  value: unknown,
  { properties }: Schema,
  above: string[] = [],
): { keys: string[]; known: string[] }[] {
  if (!properties || typeof value !== "object" || !value) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const keys = [...above, key];
    if (Object.hasOwn(properties, key)) return unknownKeys(inner, properties[key] ?? {}, keys);
    // JSON has no comments, so people write them as keys.
    return /^[_$/#]/.test(key) ? [] : [{ keys, known: Object.keys(properties) }];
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
