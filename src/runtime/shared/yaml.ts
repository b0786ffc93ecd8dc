// Parses a YAML file. Extensions cannot import a YAML package, so this goes through Pi's frontmatter parser.
import { parseFrontmatter } from "@earendil-works/pi-coding-agent";

/** Throws on bad YAML, with the line in the message. */
export function parseYaml(text: string): unknown {
  // A document's opening `---` would end the frontmatter and leave it empty. Blank it, so line numbers hold.
  const yaml = text.replace(/^\uFEFF/, "").replace(/^((?:[ \t]*(?:#.*)?\r?\n)*)---/, "$1   ");
  const { frontmatter, body } = parseFrontmatter(`---\n${yaml}\n---`);
  if (/^(?!\s*(#|---\s*$|$))/m.test(body)) {
    const line = yaml.split("\n").findIndex((candidate) => candidate.startsWith("---")) + 1;
    throw new Error(`A second YAML document starts at line ${line}. Remove the --- there.`);
  }
  return frontmatter;
}
