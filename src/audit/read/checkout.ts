// Paths that hold only on one person's machine.
import path from "node:path";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { repositoryTop } from "../../generate/project/repository.ts";
import { slashed, within } from "../../shared/disk.ts";
import { type Files, foldersAbove } from "../../shared/input/files.ts";
import type { Fix } from "../fix/fix.ts";
import { broken, type Judgement, unknown } from "../judgement.ts";

/** The file of this project that an absolute path means, in this checkout or in its author's. */
export function placeInProject(files: Files, absolute: string): string | undefined {
  const here = [files.root, files.real(".")].find(
    (root) => path.isAbsolute(absolute) && within(absolute, root),
  );
  if (here) return slashed(path.relative(here, absolute)) || ".";
  // Past the home folder, and at least one folder for the checkout itself.
  const parts = absolute
    .replace(/^~/, "/home/me")
    .replace(/^[A-Z]:/, "")
    .split(/[\\/]/)
    .filter(Boolean)
    .slice(2);
  if (parts[0]?.startsWith(".")) return undefined;
  const endings = parts.map((_, at) => ({
    above: parts[at],
    place: parts.slice(at + 1).join("/") || ".",
  }));
  const name = path.basename(files.root).toLowerCase();
  return endings.find(
    ({ above, place }) =>
      (above?.toLowerCase() === name || (place.includes("/") && !absolute.startsWith("~"))) &&
      ["file", "folder"].includes(files.shape(place) ?? ""),
  )?.place;
}

/** For a file that is a link, or lies behind one, that a clone cannot follow. */
export function badLink(files: Files, file: string): Judgement | undefined {
  const link = [file, ...foldersAbove(file)].findLast(
    (place) => place !== "." && files.linkAt(place),
  );
  const target = link && files.linkAt(link);
  if (!link || !target) return undefined;
  const isDead = files.shape(link) === "dangling";
  const top = repositoryTop(files.root);

  if (path.isAbsolute(target) && !gitIgnores(files.root)(link)) {
    const meant = placeInProject(files, target);
    const isMeant =
      meant !== undefined &&
      meant !== link &&
      (isDead || (top && within(files.real(link), files.real("."))));
    const subject = link === file ? "It" : link;
    const reason = `${subject} is a link to ${target}, which is there only in one person's checkout.`;
    if (isMeant) {
      const to = slashed(
        path.relative(files.real(path.dirname(link)), path.join(files.real("."), meant)),
      );
      const fix: Fix = { action: "relink", path: link, to, summary: `Point ${link} at ${to}.` };
      return { ...broken("absolute-link", reason, `Point it at ${to}.`), fix };
    }
    if (isDead && top)
      return broken(
        "absolute-link",
        reason,
        "Commit a copy of what it leads to, or have git ignore the link.",
      );
  }
  // A link to a checkout beside this one is its owner's to have.
  const leadsTo = path.resolve(files.real(path.dirname(link)), target);
  if (!isDead || within(leadsTo, files.real(top ?? "."))) return undefined;
  const reason = "It is a link out of the project, and leads to nothing on this machine.";
  return unknown("unreadable", reason, "If it is meant to work here, put back what it leads to.");
}
