// Paths in settings and in launchers that lead nowhere. Pi passes over one in settings without a word.

import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { isFilter, isPattern } from "../../pi/resource-patterns.ts";
import { isLocalPackage, packageSource, placeOfEntry, RESOURCE_TYPES } from "../../pi/resources.ts";
import { isOutside } from "../../shared/input/files.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { asList, strings } from "../../shared/narrow.ts";
import type { AuditWarning } from "../finding.ts";
import type { Fix } from "../fix/fix.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import type { Harness } from "../read/harness.ts";
import { lineOfKey } from "../read/json.ts";

export function deadPaths(harness: Harness): AuditWarning[] {
  const { settings, launchers } = harness;
  const inScripts = launchers.lost
    .filter(({ path: file }) => isSurelyGone(file, harness))
    .map(({ path: file, script, line }): AuditWarning => {
      const message = `${script} names ${file}, which is not there. Correct the path, or remove it.`;
      return { code: "dead-path", message, path: script, line };
    });
  const local = asList(settings.packages).map(packageSource).filter(isLocalPackage);
  const all = [
    ...RESOURCE_TYPES.flatMap((key) =>
      strings(settings[key]).flatMap((entry) => deadEntry(key, entry, harness)),
    ),
    ...local.flatMap((entry) => deadEntry("packages", entry, harness)),
    ...inScripts,
  ];
  return all.filter(
    ({ message }, index) => all.findIndex((one) => one.message === message) === index,
  );
}

/** What lies outside the project is its owner's to have, and what git ignores is made or installed later. */
function isSurelyGone(file: string, { files }: Harness): boolean {
  if (files.shape(file) || isOutside(file) || /(^|\/)node_modules\//.test(file)) return false;
  const rule = gitIgnores(files.root)(`${file}/`);
  return !rule || rule.matched === ".pi/" || rule.matched.startsWith("../");
}

function deadEntry(key: string, entry: string, harness: Harness): AuditWarning[] {
  const { files, settings, resources } = harness;
  if (isFilter(entry) || /^(builtin:|~)/.test(entry)) return [];
  const index = asList(settings[key]).map(packageSource).indexOf(entry);
  const line = lineOfKey(files.text(SETTINGS) ?? "", [key, index]);
  const warning = (text: string, fix?: Fix): AuditWarning[] => [
    { code: "dead-path", message: `${SETTINGS} ${text}`, path: SETTINGS, line, fix },
  ];
  const edit = (to: string): Fix => {
    const summary = `Change ${entry} to ${to} under ${key} in ${SETTINGS}.`;
    return { action: "edit-entry", key, entry, to, summary };
  };

  if (isPattern(entry)) {
    if (resources.some(({ type, source }) => type === key && source === "settings")) return [];
    const folder = entry.replace(/\/[^/]*[*?].*/, "");
    const place = placeOfEntry(files, ".pi", folder);
    // Pi looks in its own folder anyway.
    if (place === `.pi/${key}`) return [];
    const takesAll = /^\/\*+(\/\*|\.\w+|\/\*\.\w+|\/SKILL\.md)?$/.test(entry.slice(folder.length));
    return warning(
      `has ${entry} under ${key}, which adds nothing: a pattern only chooses among what other entries name. Name the folder itself.`,
      takesAll && files.shape(place) ? edit(folder) : undefined,
    );
  }

  const target = placeOfEntry(files, ".pi", entry);
  if (!isSurelyGone(target, harness)) return [];
  // A name in place of a path does nothing, and Pi finds what it means anyway.
  if (/^\w[^/]*$/.test(entry) && files.shape(`.pi/${key}/${entry}`)) return [];
  const fromRoot = placeOfEntry(files, ".", entry);
  if (!files.shape(fromRoot) || isOutside(fromRoot)) {
    // Only a slip for a file that is there has a sure fix.
    const near = files.list(path.posix.dirname(target)).map((file) => path.posix.basename(file));
    const meant = nearest(path.posix.basename(target), near, 1);
    const advice = meant ? `Did you mean ${meant}?` : "Correct the path, or remove it.";
    const to = meant && entry.replace(/[^/]+(?=\/?$)/, () => meant);
    return warning(`names ${target}, which is not there. ${advice}`, to ? edit(to) : undefined);
  }
  // The entry does nothing, and what it was meant to do is done.
  if (
    fromRoot.startsWith(`.pi/${key}`) &&
    resources.some((one) => `${one.path}/`.startsWith(`${fromRoot}/`))
  )
    return [];
  const to = path.posix.relative(".pi", fromRoot);
  return warning(
    `names ${target}, which is not there: its paths start from .pi/. Write ${to}.`,
    edit(to),
  );
}
