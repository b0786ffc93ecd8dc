import fc from "fast-check";
import { expect, test } from "vitest";
import { formatModulesLock, parseModulesLock } from "../../src/generate/remote/modules-lock.ts";
import { parseSource } from "../../src/generate/remote/source.ts";
import { inPackage } from "../../src/shared/package.ts";
import { MODULES_LOCK } from "../../src/shared/paths.ts";
import { project, readTree } from "../support/project.ts";

test.each([
  ["git+https://me:s3cret@localhost/a.git#v1", "git+https://localhost/a.git#v1"],
  ["git+https://s3cret@localhost:8443/a.git", "git+https://localhost:8443/a.git"],
  ["git+https://me:s3@cret@localhost/a#pkg@1.0", "git+https://localhost/a#pkg@1.0"],
  ["git+ssh://git:s3cret@localhost:2222/a.git#a/b", "git+ssh://git@localhost:2222/a.git#a/b"],
  ["git+file:///srv/@our team#", "git+file:///srv/@our%20team"],
])("%s is recorded as %s", (typed, recorded) => {
  const { from, url } = parseSource(typed, "--from");
  expect([from, `git+${url}`]).toEqual([recorded, recorded.replace(/#.*/, "")]);
});

test.each([
  ["git+ext::true s3cret", "over https, ssh or file"],
  ["git+http://me:s3cret@localhost/a", "over https, ssh or file"],
  ["https://me:s3cret@localhost/a", "Write git+https://"],
  ["git@localhost:team/a.git", "git+ssh://git@host/path"],
  ["git+ssh://git@localhost:team/a.git", "in place of the colon"],
  ["git+ssh://-oOption=x/a", "starts with -"],
  ["git+ssh://%2DoOption@localhost/a", "starts with -"],
  ["git+https://localhost/a?token=s3cret", "has a query"],
  ["git+https://me:s3cret/x@localhost/a", "%2F"],
  ["git+https://me:s3cret#x@localhost/a", "%23"],
  ["git+https://localhost:1/s3cret@localhost/a", "%2F"],
  ["git+https://me:s3cret%0Ahost=x@localhost/a", "control character"],
  ["git+file://../team", "from the disk's root"],
  ["git+file:///a#--upload-pack=x", "no branch, tag or commit"],
  ["git+file:///a#main:refs/heads/x", "no branch, tag or commit"],
  ["git+file:///a#refs/*", "no branch, tag or commit"],
])("--from %s is refused, and not quoted", async (from, fix) => {
  const app = project();
  const { code, stderr } = await app.cli("--yes", "--from", from);
  expect([code, app.tree()]).toEqual([2, {}]);
  expect(stderr).toContain(fix);
  expect(stderr).not.toContain("s3cret");
});

test("a command that has no --from does not print its token either", async () => {
  const { stderr } = await project().cli("remove", "x", "--from=git+https://s3cret@localhost/a");
  expect(stderr).toContain("unknown option '--from=git+https://localhost/a'");
});

test("any text comes back from the modules' lock as it went in", () => {
  const pieces = fc.constantFrom(..."a \t\n\r#:|-\"'\\\0\ufeff\u0085é", "\n---\n", "<<<<<<< ");
  fc.assert(
    fc.property(fc.string({ unit: pieces }), fc.string({ unit: pieces }), (one, other) => {
      const files = new Map(Object.entries({ "a/b #c": one, "a/z": `a${other}a\n` }));
      const pinned = { from: "git+file:///a#b", commit: "1".repeat(40), others: [], files };
      expect(parseModulesLock(formatModulesLock(pinned))).toEqual(pinned);
    }),
  );
});

test("a modules' lock that names a path outside itself is not read", () => {
  const files = new Map([["../module.yaml", "summary: x\n"]]);
  expect(
    parseModulesLock(formatModulesLock({ from: "x", commit: "y", others: [], files })),
  ).toBeUndefined();
});

test("a stored modules' lock of version 1 opens, with its repository long gone", async () => {
  const stored = readTree(inPackage("test/fixtures/modules-lock-1"));
  const app = project({
    ".pi/harness.yaml": stored["harness.yaml"],
    [MODULES_LOCK]: stored["harness-modules.lock"],
  });
  expect((await app.cli("update", "--yes")).stderr).toBe("");
  expect(app.read(".pi/prompts/page.md")).toContain("about app");
});
