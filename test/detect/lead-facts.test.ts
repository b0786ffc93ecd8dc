import { expect, test } from "vitest";
import { detected, fenced, npm } from "./detected.ts";
import { empty } from "./layout.ts";

const lessonsOf = (layout) =>
  Object.fromEntries((detected(layout).leads ?? []).map(({ name, lessons }) => [name, lessons]));
const WORKSPACE = {
  "package.json": npm({}, { workspaces: ["apps/*"] }),
  ...empty("apps/mail/a.ts apps/pay/a.ts"),
  "apps/mail/package.json": "{}",
  "apps/pay/package.json": "{}",
};

test.each([
  ["AGENTS.md", "- **`apps/mail/`** – Sends receipts"],
  ["CLAUDE.md", "## Apps (`apps/`)\n\n### Layout\n- `mail`: Sends receipts."],
  ["CONTRIBUTING.md", "| Path | What |\n|---|---|\n| [apps/mail](apps/mail) | Sends receipts |"],
  [
    "README.md",
    fenced(
      "shop/",
      "├── apps/",
      "│   └── mail/  # Sends receipts",
      "└── tools/",
      "    └── pay/  # Old",
    ),
  ],
  ["apps/mail/package.json", '{"description":"Sends receipts"}'],
  ["apps/mail/README.md", "# Mail\n\n![badge](a.svg)\n\nSends receipts. It has a queue."],
])("%s says what a part is, and a part of which nothing is known gets no lead", (file, text) => {
  expect(lessonsOf({ ...WORKSPACE, [file]: text })).toEqual({
    mail: [`\`apps/mail/\`: Sends receipts. (${file})`],
  });
});

test.each([
  { "apps/mail/README.md": "# Mail\n\nThis template provides a minimal setup." },
  { "apps/mail/README.md": "# Mail\n\n[![Build badge]][status] [![Docs badge]][docs]" },
  { "ARCHITECTURE.md": `# Layout\n${fenced("apps/mail → pay-core")}` },
  { "apps/mail/README.md": "# Mail\n\n## Install\n\nGet Node first." },
  { "AGENTS.md": "- `apps/mail/`: The mail package\n- `pay`: Charges a test card" },
  {
    "apps/mail/package.json": '{"description":"Shop parts"}',
    "apps/pay/package.json": '{"description":"Shop parts"}',
  },
])("%j says nothing of a part", (files) => {
  expect(lessonsOf({ ...WORKSPACE, ...files })).toEqual({});
});

test("a lead knows its framework and its own tests, unless the guide forbids running them so", () => {
  const layout = {
    ...WORKSPACE,
    "apps/pay/package.json": npm({ test: "vitest run" }, { dependencies: { next: "16" } }),
    "apps/pay/a.test.ts": "",
  };
  expect(lessonsOf(layout).pay).toEqual([
    "`apps/pay/` uses Next.js. (apps/pay/package.json)",
    expect.stringMatching(
      /^Run only the tests of `apps\/pay\/` with `.*npm.* test.*`\. \(.*package\.json/,
    ),
  ]);
  expect(lessonsOf({ ...layout, "AGENTS.md": "Never use `npm`." }).pay).toHaveLength(1);
});

test("the part with the migrations gets a lead however small it is, with their exceptions and their command", () => {
  const { db } = lessonsOf({
    ...WORKSPACE,
    ...empty(Array.from({ length: 150 }, (_, at) => `apps/pay/f${at}.ts`).join(" ")),
    ...empty(
      "apps/db/drizzle.config.ts apps/db/drizzle/0000_a.sql apps/db/drizzle/meta/_journal.json",
    ),
    "apps/db/package.json": npm({ generate: "drizzle-kit generate" }),
  });
  expect(db).toEqual([
    expect.stringMatching(
      /`apps\/db\/drizzle\/` \(except .*_journal\.json`\) are guarded against change\. Make a new one with .*npm run generate/,
    ),
  ]);
});

test("no lead is told of tests that the project's runner would not find there", () => {
  const python = {
    "pyproject.toml": "[tool.pytest]",
    ...empty("lib/a.py lib/tests.py tests/test_a.py"),
  };
  expect(lessonsOf(python)).toEqual({});
  const go = {
    "go.mod": "module a\n",
    "AGENTS.md": "Test: `go test ./...`",
    ...empty("api/a.go tool/go.mod tool/b.go tool/b_test.go"),
  };
  expect(String(lessonsOf(go).tool)).not.toContain("./tool/...");
});
