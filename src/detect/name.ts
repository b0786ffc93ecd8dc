/** The nearest name that is safe as a file name and a command. Empty if the text has no Latin letter or digit. */
export function toSlug(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "");
}

/** The first usable candidate, changed if it is taken. A detected name is never refused. */
export function safeName(candidates: unknown[], isTaken: (name: string) => boolean): string {
  let name =
    candidates.map((text) => (typeof text === "string" ? toSlug(text) : "")).find(Boolean) ??
    "project";
  while (isTaken(name)) name += "-app";
  return name;
}
