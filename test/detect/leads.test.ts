import { expect, test } from "vitest";
import { detectLeads } from "../../src/generate/detect/leads.ts";
import { ProjectFiles } from "../../src/generate/detect/project-files.ts";
import { empty, repository, windows } from "./layout.ts";

/** These tests are of the cut into parts, so each part has something to say. */
const FACTS = { factsOf: (owns) => owns, migrations: [] };

function leadsIn({ root }, workspaces = []) {
  const { leads = [] } = detectLeads(new ProjectFiles(root), workspaces, FACTS);
  return leads.map(({ name, owns }) => `${name}: ${owns.join(" ")}`);
}
const many = (folder, count) =>
  Array.from({ length: count }, (_, index) => `${folder}/f${index}.ts`).join(" ");

test.each([
  ["all in src", "src/main.rs target/debug/build.rs", ["core: src/"]],
  ["all at the root", "a.go b.go go.mod", ["core: ./*.go"]],
  ["one package in src", "src/feed/a.py tests/test_a.py", ["feed: src/feed/", "tests: tests/"]],
  [
    "in a Java package",
    "src/main/java/org/acme/samples/shop/A.java src/test/java/org/acme/samples/shop/ATest.java",
    ["shop: src/main/java/org/acme/samples/shop/", "tests: src/test/"],
  ],
  [
    "in apps and packages",
    "apps/web/a.ts apps/auth/a.ts apps/auth/b.ts packages/auth/a.ts",
    ["auth: apps/auth/", "packages-auth: packages/auth/", "web: apps/web/"],
  ],
  ["loose in packages", "packages/a.ts", ["core: packages/"]],
  ["in a folder with no Latin name", "日本/a.ts", ["core: 日本/"]],
  [
    "beside data, notes and other people's code",
    "api/a.py data/a.py notes/a.py docs/conf.py examples/a.py vendor/a.py fixtures/a.py vite.config.ts",
    ["api: api/"],
  ],
  [
    "in a large src",
    `${many("src/billing", 30)} ${many("src/search", 20)} src/index.ts`,
    ["billing: src/billing/", "search: src/search/"],
  ],
  ["nowhere", "README.md data/a.csv", []],
])("leads for code that is %s", async (_, names, expected) => {
  expect(leadsIn(await repository(empty(names)))).toEqual(expected);
});

test("workspaces get leads wherever they lie, but not the examples among them", async () => {
  const app = await repository(empty("plugins/pay/a.ts plugins/mail/a.ts examples/blog/a.ts"));
  expect(leadsIn(app, ["plugins/pay", "plugins/mail", "examples/blog"])).toEqual([
    "mail: plugins/mail/",
    "pay: plugins/pay/",
  ]);
});

const CODE = empty("cart/a.ts pay/a.ts web/a.ts worker/a.ts docs/a.md");

test.each([
  [".github/CODEOWNERS", (text) => text],
  ["CODEOWNERS", windows],
  ["docs/CODEOWNERS", windows],
])("teams in %s become leads, and the code that they leave gets its own", async (file, saved) => {
  const owners = `/cart/ @acme/checkout-team\n\n* @acme/all\npay/** @acme/checkout-team # money
/web/ @acme/old\n/web/ @acme/all @someone\n/docs/ @acme/writers\n/gone/ @acme/gone\n`;
  const app = await repository({ ...CODE, [file]: saved(owners) });
  expect(leadsIn(app)).toEqual(["checkout: cart/ pay/", "web: web/", "worker: worker/"]);
  expect(detectLeads(new ProjectFiles(app.root), [], FACTS).found[0]).toEqual({
    key: "leads",
    value: "checkout",
    owns: ["cart/", "pay/"],
    source: file,
  });
});

test("GitLab's sections name their leads", async () => {
  const owners = "[Shop Front][2] @a\n/web/\n/cart/\n^[Back Office] @b\n/pay/\n/worker/ @c\n";
  const app = await repository({ ...CODE, ".gitlab/CODEOWNERS": owners });
  expect(leadsIn(app)).toEqual(["back-office: pay/ worker/", "shop-front: web/ cart/"]);
});

test("of too many parts, those that people work on come first", async () => {
  const app = await repository(empty("a/x.go b/x.go c/x.go d/x.go e/x.go f/x.go g/x.go"));
  await app.git("commit", "--message", "Start");
  app.write("g/x.go", "package g");
  await app.git("commit", "--all", "--message", "Change g");
  expect(leadsIn(app)).toEqual(["g: g/", "a: a/", "b: b/", "c: c/", "d: d/"]);
  // There, a look at the history could fetch.
  await app.git("config", "remote.origin.promisor", "true");
  expect(leadsIn(app)[0]).toBe("a: a/");
});

test("a stack's build folder gets no lead, though it is committed", async () => {
  const app = await repository(empty(`${many("lib", 4)} ${many("web", 3)} ${many("_build", 3)}`));
  expect(leadsIn(app)).toEqual(["lib: lib/", "web: web/"]);
});
