// Saves one person's models in `.pi/harness.local.yaml`. The file is theirs, so the lock has no entry for it.
import * as z from "zod";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import { UserError } from "../../shared/errors.ts";
import { parseYaml } from "../../shared/input/yaml.ts";
import { editYaml, yamlValue } from "../../shared/input/yaml-value.ts";
import { asRecord } from "../../shared/narrow.ts";
import type { Routing } from "../answers/schema.ts";
import { type Change, changeYaml } from "./change.ts";
import { type Disk, isText } from "./disk.ts";

const HEADER = `# Your own settings for this project: routing and tasks as in harness.yaml, and done: off.
# Git ignores this file, and Pi reads it at each use.
`;

const NO_READER = {
  code: "personal-settings",
  message: `Pi starts on the models in ${LOCAL_SETTINGS} only with the team module. Add it, or choose with /model.`,
};

/** Sets the roles that `routing` has as keys, and unsets those that are undefined there. All else stays. */
export function planPersonal(routing: Routing, modules: string[], disk: Disk): Change[] {
  const old = disk.read(LOCAL_SETTINGS);
  const before = personalToEdit(disk);
  const section = keyIn(before, "routing");
  const roles = { ...asRecord(before[section]) };
  for (const [role, value] of Object.entries(routing)) roles[keyIn(roles, role)] = value;
  const isEmpty = Object.values(roles).every((value) => value === undefined);
  if (isEmpty && !before[section]) return [];

  const wanted = JSON.parse(JSON.stringify({ ...before, [section]: isEmpty ? undefined : roles }));
  const text = old ? editYaml(old.text, wanted) : HEADER + editYaml("", wanted);
  if (text === old?.text) return [];
  const warning = modules.includes("team") || isEmpty ? undefined : NO_READER;
  return [{ ...changeYaml(LOCAL_SETTINGS, text, disk), note: "your models, not for git", warning }];
}

/** What the file holds. Throws, with the place, if it is not YAML that can be edited. */
export function personalToEdit(disk: Disk): Record<string, unknown> {
  const file = disk.read(LOCAL_SETTINGS);
  if (!file) return {};
  if (!isText(file)) throw new UserError(`${LOCAL_SETTINGS}  is not UTF-8 text. Save it as UTF-8.`);
  parseYaml(file.text, LOCAL_SETTINGS, z.looseObject({}));
  // Read again, since that drops keys with nothing after them.
  return asRecord(yamlValue(file.text));
}

/** The key as this file spells it. */
const keyIn = (mapping: object, key: string): string =>
  Object.keys(mapping).find((written) => written.toLowerCase() === key) ?? key;
