import { project } from "../support/project.ts";

/** Empty files, from their names with spaces between. */
export const empty = (names: string) =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, ""]),
  );

/** As an editor on Windows saves it. */
export const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

/** A repository that tracks these files, but for those that it ignores. */
export async function repository(tracked, untracked = {}) {
  const app = project(tracked);
  await app.git("init", "--quiet");
  await app.git("add", "--all");
  for (const [file, text] of Object.entries<string>(untracked)) app.write(file, text);
  return app;
}
