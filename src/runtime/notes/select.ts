// Which notes hold from the start, and which for a file.
import { shortPath } from "../../guard/rules/paths.ts";
import { child, folderAndParents, parentOf, real, resolve, within } from "../../shared/disk.ts";
import { masked } from "../../shared/masked.ts";
import { oneLine } from "../../shared/text.ts";
import { importedRules } from "./imported-rules.ts";
import { Instructions } from "./instructions.ts";
import { leadsOf, ownedAs } from "./leads.ts";
import { forModel } from "./markdown.ts";
import { formatNotes, type Note } from "./note.ts";
import { clean, type Sources, topOf } from "./sources.ts";
import type { Touch } from "./touched.ts";

/** A list in the verifier's persona, under a line that calls it claims. */
const CLAIMS = /^.*(?:these claims|these hold|# claims).*\n+((?:[-*] .*\n+(?: +\S.*\n+)*)+)/gim;

/** `loaded` are the context files that Pi sends itself. Gives the text, and all that the model then has. */
export function notesAtStart(sources: Sources, loaded: { path: string; content: string }[]) {
  const { place } = sources;
  const sent = new Instructions(sources);
  const pis = loaded.map(({ path, content }) => ({ file: resolve(path), text: clean(content) }));
  for (const note of pis) sent.skip(note);
  // A worktree may lie inside the main checkout, whose files it has itself.
  const top = topOf(sources.workRoot);
  for (const folder of folderAndParents(place.cwd).reverse())
    if (within(folder, top)) sent.addFolder(folder);
  for (const note of pis) if (sources.isInRepository(real(note.file))) sent.addImports(note);

  const pointers: string[] = [];
  for (const { file, text, applies, hasImports } of importedRules(sources)) {
    if (applies.kind === "always") sent.add({ file, text }, hasImports ? undefined : 0);
    if (applies.kind !== "described") continue;
    const when = oneLine(masked(applies.description), 300);
    pointers.push(`Read ${shortPath(file, place)} when this applies: ${when}`);
  }
  const parts = [formatNotes(sent.notes, place), ...pointers].filter(Boolean);
  const text = parts.length > 0 ? ["More instructions of this project:", ...parts].join("\n") : "";
  return { text, sent };
}

/** The short ones come first, so that they are not what is cut. One may come twice. */
export function notesFor(touches: Touch[], sources: Sources, atStart?: Instructions): Note[] {
  const inside = touches.filter(({ file }) => sources.isInRepository(file));
  const files = [...new Set(inside.map(({ file }) => file))];
  if (files.length === 0) return [];
  const notes = [
    ...(inside.some(({ isChange }) => isChange) ? claims(sources) : []),
    ...lessons(files, sources),
    ...[...new Set(files.map(parentOf))].flatMap((folder) => ofFolder(folder, sources, atStart)),
    ...rulesWithGlobs(files, sources, atStart),
  ];
  // The model has just seen these itself.
  return notes.filter(({ file }) => !files.includes(real(file)));
}

function claims(sources: Sources): Note[] {
  const file = child(sources.place.root, ".pi/agents/verifier.md");
  const lists = [...`${forModel(sources.read(file))}\n`.matchAll(CLAIMS)];
  const text = lists.map(([, list = ""]) => list.trim()).join("\n");
  return text ? [{ file, text: `/verify will hold your work to these claims:\n${text}` }] : [];
}

function lessons(files: string[], sources: Sources): Note[] {
  return leadsOf(sources)
    .filter((lead) => lead.lessons && files.some((file) => ownedAs(lead, file, sources)))
    .map(({ file, owns, lessons: text }) => ({ file, scope: owns.join(", "), text }));
}

/** Outermost first. Those of the working folder and above it were sent at the start. */
function ofFolder(folder: string, sources: Sources, atStart?: Instructions): Note[] {
  const { place } = sources;
  const gathered = new Instructions(sources, atStart);
  for (const one of folderAndParents(folder).reverse())
    if (!within(place.cwd, one)) gathered.addFolder(one, `${shortPath(one, place)}/`);
  return gathered.notes;
}

function rulesWithGlobs(files: string[], sources: Sources, atStart?: Instructions): Note[] {
  return importedRules(sources).flatMap(({ file, text, applies, hasImports }) => {
    if (applies.kind !== "paths" || !files.some((one) => sources.match(applies.globs, one)))
      return [];
    const gathered = new Instructions(sources, atStart);
    gathered.add({ file, scope: applies.globs.join(", "), text }, hasImports ? undefined : 0);
    return gathered.notes;
  });
}
