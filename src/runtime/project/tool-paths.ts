// The files that a tool may mean by a path. test/guard/tool-paths.pi.test.ts holds this against Pi's own tools.
import type { Place } from "../../guard/rules/activity.ts";
import { fromFileUrl, toolPath } from "../../guard/rules/paths.ts";
import { lstat } from "../../shared/disk.ts";
import { isOlderThan, runningPi } from "./oldest-pi.ts";

const withPlainSpaces = (text: string): string =>
  text.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");

/** What Pi did to every path before 1.11. Tools of extensions were told to do the same. */
const asBefore111 = (text: string): string => withPlainSpaces(text).replace(/^@/, "");

/** A name, and the ways in which macOS would have written it. */
function macSpellings(name: string): string[] {
  const decomposed = name.normalize("NFD");
  const curly = [name, decomposed].map((one) => one.replaceAll("'", "\u2019"));
  return [name, name.replace(/ ([AP]M\.)/gi, "\u202F$1"), decomposed, ...curly];
}

/**
 * For one of Pi's own tools. Pi takes the first spelling that exists, but a parallel call may remove that one.
 * So every spelling that exists counts.
 */
export function piToolPaths(toolName: string, given: string, place: Place): string[] {
  const isOld = isOlderThan(runningPi.version ?? "1.11", "1.11");
  const text = isOld ? toolPath(asBefore111(given), place) : fromFileUrl(given);
  const written = toolPath(text, place);
  if (isOld ? toolName !== "read" : toolName === "write") return [written];
  const others = [text, withPlainSpaces(text)].flatMap(macSpellings);
  return [...new Set([written, ...others.map((one) => toolPath(one, place)).filter(lstat)])];
}

/** For any other tool, whose habits are not known. */
export const otherToolPaths = (given: string, place: Place): string[] => [
  ...new Set([given, asBefore111(given)].map((text) => toolPath(text, place))),
];
