/** The nearest name that is safe as a file name and a command. Empty if the text has no Latin letter or digit. */
export function toSlug(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "");
}

/** These name a part of any project, as the end of the Go module `example.io/api` does. */
const GENERIC =
  /^(api|app|backend|cli|client|code|core|frontend|main|monorepo|repo|root|server|service|src|ui|web|workspace)$/;

/** The first telling candidate, changed if it is taken. A detected name is never refused. */
export function safeName(candidates: unknown[], isTaken: (name: string) => boolean): string {
  const slugs = candidates
    .map((text) => (typeof text === "string" ? toSlug(text).replace(/-(root|monorepo)$/, "") : ""))
    .filter(Boolean);
  let name = slugs.find((slug) => !GENERIC.test(slug)) ?? slugs[0] ?? "project";
  while (isTaken(name)) name += "-app";
  return name;
}
