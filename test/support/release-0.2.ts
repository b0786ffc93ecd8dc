// test/fixtures/release-0.2/ has the answers and the lock that release 0.2 wrote for `--yes --preset full`.
// The lock holds the text of every file but the bundles. Of those an update reads only the first line and the exports.
import { parse } from "yaml";
import { sha256 } from "../../src/generate/plan/lock.ts";
import { inPackage } from "../../src/shared/package.ts";
import { project, readTree } from "./project.ts";

const BUNDLE = "// The shared part of this harness's runtime.\nexport const lstat = () => {};\n";

/** A project with every module, as release 0.2 wrote it. */
export function secondRelease(files = {}) {
  const stored = readTree(inPackage("test/fixtures/release-0.2"));
  const locked = Object.entries(parse(stored["harness.lock"]).files);
  return project({
    ...Object.fromEntries(locked.map(([file, { text = BUNDLE }]) => [file, text])),
    ".pi/harness.yaml": stored["harness.yaml"],
    ".pi/harness.lock": stored["harness.lock"].replace(
      /(?<=^ {4}sha256: )\S+/gm,
      `"${sha256(BUNDLE)}"`,
    ),
    ".env": "KEY=closed",
    ...files,
  });
}
