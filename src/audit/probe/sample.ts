import { withoutPlaceholders } from "../../runtime/shared/placeholders.ts";
import { frontmatter } from "../../shared/input/syntax.ts";

/** The longest run of a Markdown file's body that reaches a model as it is: no placeholder, comment or `$1` in it. */
export function sampleOf(markdown: string): string {
  const body = withoutPlaceholders(frontmatter(markdown).body).replace(/<!--[\s\S]*?-->/g, "\n");
  const runs = body.split(/\n|\$\{[^}]*\}|\$[\w@]+/).map((run) => run.trim());
  return runs
    .reduce((longest, run) => (run.length > longest.length ? run : longest), "")
    .slice(0, 500);
}
