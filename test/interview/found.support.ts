import { parse } from "yaml";
import { project } from "../support/project.ts";

export const answersOf = (app, folder = ".") => parse(app.read(`${folder}/.pi/harness.yaml`));

export async function withSubfolder() {
  const app = project({ "web/src/a.ts": "" });
  await app.cli("--yes", "--modules", "conventions");
  return app;
}
