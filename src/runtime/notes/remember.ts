// /remember: finds the file that a lesson belongs in, and adds it.
import { readFileSync, writeFileSync } from "node:fs";
import { maskSecrets } from "../../guard/masks/secrets.ts";
import { shortPath } from "../../guard/rules/paths.ts";
import { child, lstat, real, resolve, stat } from "../../shared/disk.ts";
import { withLock } from "../../shared/file-lock.ts";
import { masked } from "../../shared/masked.ts";
import { oneLine } from "../../shared/text.ts";
import { type Lead, leadsOf, ownedAs } from "./leads.ts";
import { withLessons } from "./lessons.ts";
import { asPlainText } from "./markdown.ts";
import type { Sources } from "./sources.ts";
import type { Touch } from "./touched.ts";

const CONVENTIONS = ".pi/APPEND_SYSTEM.md";
const LONGEST_LESSON = 1000;

/** Gives what to show. `touches` are the session's. Throws if nothing was written, unless the lesson was there. */
export async function remember(typed: string, touches: Touch[], sources: Sources): Promise<string> {
  const { place } = sources;
  const [leads, conventions] = [leadsOf(sources), child(place.root, CONVENTIONS)];
  const line = checkedLine(typed);
  const [, prefix = "", rest = ""] = /^([^\s:]+):(?: |$)(.*)/.exec(line) ?? [];
  const chosen = leads.find((lead) => isNamed(lead, prefix));
  const isChosen = !!chosen || prefix.toLowerCase() === "conventions";
  const lesson = asPlainText(isChosen ? rest : line);
  if (!/[\p{L}\p{N}]/u.test(lesson)) {
    const places = [...leads.map(({ name }) => name), "conventions"].join(", ");
    throw new Error(`Use /remember <lesson>, or /remember <place>: <lesson>. Places: ${places}.`);
  }

  const lead = isChosen ? chosen : leadFor(line, leads, touches, sources);
  const file = lead?.file ?? conventions;
  const candidates = isChosen ? [file] : [file, conventions, ...leads.map((one) => one.file)];
  const holder = candidates.find((one) => {
    const text = sources.read(one);
    return withLessons(text, [lesson]) === text;
  });
  if (holder) return `That is already in ${shortPath(holder, place)}.`;

  await add(lesson, file, sources);
  return `Added to \`${shortPath(file, place)}\`:\n\n- ${lesson}`;
}

function checkedLine(typed: string): string {
  if (typed.length > LONGEST_LESSON)
    throw new Error(`Nothing was written: a lesson has at most ${LONGEST_LESSON} characters.`);
  const line = oneLine(typed, LONGEST_LESSON).replace(/^[-*] /, "");
  if ([typed, line].some((text) => maskSecrets(masked(text, true)) !== text))
    throw new Error("Nothing was written: that holds a secret. Name its variable or file instead.");
  return line;
}

const isNamed = ({ name }: Lead, word: string): boolean =>
  [name, `${name}-lead`].some((one) => one.toLowerCase() === word.toLowerCase());

/** The first kind of sign that there is decides. Where it points at several leads, or at none, the lesson is for all. */
function leadFor(line: string, leads: Lead[], touches: Touch[], sources: Sources) {
  const ownerOf = (file: string) => {
    const depth = (lead: Lead) => ownedAs(lead, file, sources)?.length ?? 0;
    return leads.filter(depth).sort((a, b) => depth(b) - depth(a))[0];
  };
  const words = (line.match(/[^\s`'"(),;:!?]+/g) ?? []).map((word) => word.replace(/^@|\.+$/g, ""));
  // A path that is not there yet counts if a lead owns it. "Node.js" and "and/or" do not.
  const paths = words
    .filter((word) => /[./]/.test(word) && /\w/.test(word))
    .flatMap((word) => {
      const files = [sources.place.cwd, sources.workRoot].map((from) => resolve(from, word));
      const file = files.find(lstat) ?? files.find((one) => word.includes("/") && ownerOf(one));
      return file && sources.isInRepository(file) ? file : [];
    });
  const named = leads.filter((lead) => lead.owns[0] && words.some((word) => isNamed(lead, word)));
  const meant = new Set(paths.length > 0 ? paths.map(ownerOf) : named);
  if (meant.size > 0) return meant.size === 1 ? [...meant][0] : undefined;

  const inside = touches.filter(({ file }) => sources.isInRepository(file));
  const changes = inside.filter(({ isChange }) => isChange);
  const files = new Set((changes.length > 0 ? changes : inside).map(({ file }) => file));
  const owners = [...files].map(ownerOf).filter(Boolean);
  return leads.find((lead) => owners.filter((one) => one === lead).length > owners.length / 2);
}

async function add(lesson: string, file: string, sources: Sources): Promise<void> {
  const refusal = (why: string) =>
    new Error(`Nothing was written: ${shortPath(file, sources.place)} ${why}.`);
  if (!sources.isInRepository(real(file))) throw refusal("leads out of the repository");
  await withLock(file, () => {
    if (lstat(file) && !stat(file)?.isFile()) throw refusal("is not a plain file");
    const bytes = lstat(file) ? readFileSync(file) : Buffer.alloc(0);
    const text = bytes.toString();
    if (!bytes.equals(Buffer.from(text))) throw refusal("is not UTF-8 text");
    writeFileSync(file, withLessons(text, [lesson]));
  });
}
