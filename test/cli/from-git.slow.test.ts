import fs from "node:fs";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { ANSWERS, LOCK, MODULES_LOCK } from "../../src/shared/paths.ts";
import { audit } from "../support/audit.ts";
import type { Project } from "../support/project.ts";
import { besideTeam, PAGE } from "../support/team-repository.ts";

const OK = { code: 0, stderr: "" };
const refused = (text: string) => ({ code: 2, stderr: expect.stringContaining(text) });

test("a branch, a tag, a commit, a short commit and no ref each pin their commit", async () => {
  const { app, team, add, answers } = await besideTeam();
  await team.git("tag", "-am", "One", "v1");
  const second = await team.advance();
  await team.git("branch", "next");
  const third = await team.advance();
  const refs = { "#v1": team.first, "#next": second, "": third, [`#${team.first}`]: team.first };
  for (const [ref, commit] of Object.entries({ ...refs, [`#${second.slice(0, 8)}`]: second })) {
    expect(await add(team.url + ref), ref).toMatchObject(OK);
    expect(answers(), ref).toMatchObject({ from: team.url + ref, fromCommit: commit });
  }
  // A ref is no comment, whose loss would call for a copy of the answers.
  expect(app.exists(".harness/backup")).toBe(false);
  expect(await add(`${team.url}#nope`)).toMatchObject(refused("no branch, tag or commit nope"));
  expect(await add(`${team.url}-not`)).toMatchObject(refused("could not be fetched"));
  expect(fs.readdirSync(app.env.TMPDIR)).toEqual([]);
});

test("a repository gives the files that its folder gives, and only what modules use is kept", async () => {
  const { app, team } = await besideTeam({
    "README.md": "Private notes.\n",
    "on-call/notes.md": "Private notes.\n",
    "shared/lib/deep/words.ts": 'export const WORD = "hi";\r\n',
    "hi/module.yaml": "summary: x\nfiles: [{ from: extensions/hi.ts }]\n",
    "hi/extensions/hi.ts":
      '\ufeffimport { WORD } from "../lib/deep/words.ts";\nexport default () => WORD;\n',
  });
  const init = (from) => app.cli("--yes", "--from", from, "--modules", "hi,on-call");
  await init("../team");
  const fromFolder = app.read(LOCK);
  app.remove(".pi");
  expect(await init(team.url)).toMatchObject(OK);
  expect(app.read(LOCK)).toBe(fromFolder);
  expect(app.exists(".pi/lib/deep/words.ts")).toBe(true);
  expect(app.read(MODULES_LOCK)).not.toContain("Private notes");
  expect(app.read(".pi/.gitattributes")).toContain("/harness-modules.lock linguist-generated");
});

test("a CRLF clone works with the repository gone, though the project ignores *.lock", async () => {
  const { app, team, add } = await besideTeam();
  app.write(".gitignore", "*.lock\n");
  await app.git("init", "-q");
  await add(team.url);
  await app.git("add", "-A");
  await app.git("commit", "-qm", "harness");
  await app.git("clone", "-q", "-c", "core.autocrlf=true", ".", "../clone");
  app.remove("../team");
  for (const line of ["update --check", "diff", "list", "add theme --yes"])
    expect(await app.cliIn("../clone", ...line.split(" ")), line).toMatchObject(OK);
  const report = await audit(app, "--static", "--all");
  expect([report.faults, report.file(MODULES_LOCK)]).toEqual([{}, undefined]);
  expect(report.codes).not.toContain("team-modules-absent");
});

test("only --from moves the pin, and it shows what changes", async () => {
  const { app, team, add, answers } = await besideTeam();
  const from = `${team.url}#main`;
  await add(from);
  app.write("../team/extra/module.yaml", "summary: x\n");
  const second = await team.advance();
  const before = app.tree();

  expect(await app.cli("update", "--yes")).toMatchObject(OK);
  expect(await app.cli("update", "--check")).toMatchObject(OK);
  expect(await app.cli("update", "--check", "--from", from)).toMatchObject({ code: 1 });
  expect((await app.cli("diff", "--from", from)).stdout).toContain("+Be brief.");
  expect((await app.cli("list", "--from", from)).stdout).toMatch(/^extra /m);
  const dry = await app.cli("update", "--dry-run", "--json", "--from", from);
  expect(JSON.parse(dry.stdout).pin).toEqual({ from, commit: second, previous: team.first });
  expect(app.tree()).toEqual(before);

  const { stdout } = await app.cli("update", "--yes", "--from", from);
  expect(stdout).toContain(
    `${team.first.slice(0, 7)} → ${second.slice(0, 7)}; changed: on-call; new: extra`,
  );
  expect(stdout).toMatch(/page\.md +update/);
  expect([answers().fromCommit, app.read(PAGE)]).toEqual([
    second,
    expect.stringContaining("Be brief."),
  ]);
});

test("a missing or changed modules' lock is fetched again at the pin, but not by audit", async () => {
  const { app, team, add } = await besideTeam();
  await add(`${team.url}#main`);
  const before = app.tree(".pi");
  await team.advance();
  // As a server that gives only the tips of its branches.
  app.write("../home/.gitconfig", "[protocol]\nversion = 0\n");

  app.remove(MODULES_LOCK);
  app.remove(".harness");
  expect(await audit(app, "--static")).toMatchObject({
    code: 0,
    codes: expect.arrayContaining(["team-modules-absent"]),
  });
  expect(await app.cli("update", "--check")).toMatchObject(OK);
  await app.cli("update", "--yes");
  expect(app.tree(".pi")).toEqual(before);

  app.edit(MODULES_LOCK, "$ARGUMENTS", "my words");
  expect(await app.cli("update", "--check")).toMatchObject({ code: 1 });
  await app.cli("update", "--yes");
  expect(app.tree(".pi")).toEqual(before);
  expect(app.read(`.harness/backup/${MODULES_LOCK}`)).toContain("my words");
});

test("a pinned commit that can be had nowhere is an error with its fix", async () => {
  const { app, team, add } = await besideTeam();
  await add(`${team.url}#main`);
  app.edit(ANSWERS, team.first, "a".repeat(40));
  expect(await app.cli("update", "--yes")).toMatchObject(refused(`update --from ${team.url}#main`));
  app.remove("../team");
  expect(await app.cli("update", "--yes")).toMatchObject(refused("Restore that file from git"));
  app.edit(ANSWERS, "a".repeat(40), "--all");
  expect(await app.cli("update", "--yes")).toMatchObject(refused("fromCommit: is not a commit"));
});

test("an answers file brings its pin, an edited `from` gets a new one, and a folder has none", async () => {
  const { app, team, answers } = await besideTeam();
  const second = await team.advance();
  await team.git("tag", "v2");
  app.write(
    "../a.yaml",
    `version: 1\nfrom: ${team.url}#main\nfromCommit: ${team.first}\nmodules: [on-call]\n`,
  );
  expect(await app.cli("--answers", "../a.yaml")).toMatchObject(OK);
  expect(app.read(PAGE)).not.toContain("Be brief.");

  app.edit(ANSWERS, "#main", "#v2");
  expect(await app.cli("update", "--check")).toMatchObject({ code: 1 });
  await app.cli("update", "--yes");
  expect(answers().fromCommit).toBe(second);

  await app.cli("update", "--yes", "--from", "../team");
  expect([answers().fromCommit, app.exists(MODULES_LOCK)]).toEqual([undefined, false]);
  expect(app.read(".pi/.gitattributes")).not.toContain("harness-modules");
});

test("a pin is not moved to a commit that has dropped an installed module", async () => {
  const { app, team, add } = await besideTeam();
  await add(team.url);
  app.remove("../team/on-call");
  await team.commit();
  const move = () => app.cli("update", "--yes", "--from", team.url);
  expect(await move()).toMatchObject(refused("has dropped it, take it out of this list"));
  app.edit(ANSWERS, /- on-call/, "- house-rules");
  expect((await move()).stdout).toContain("gone: on-call");
  expect(app.exists(PAGE)).toBe(false);
});

test("no attribute, filter, hook or variable of git's changes the bytes or runs anything", async () => {
  const { app, team, add } = await besideTeam({
    ".gitattributes": "* ident eol=crlf filter=mark export-ignore\n",
  });
  await team.advance("$Id$");
  const mark = `#!/bin/sh\ntouch '${app.at("../ran")}'\ncat\n`;
  for (const hook of ["post-checkout", "reference-transaction"]) {
    app.write(`../hooks/${hook}`, mark);
    fs.chmodSync(app.at(`../hooks/${hook}`), 0o755);
  }
  const hooks = app.at("../hooks");
  app.write(
    "../home/.gitconfig",
    `[core]\nautocrlf = true\nhooksPath = ${hooks}\n[filter "mark"]\nsmudge = ${hooks}/post-checkout
[protocol "ext"]\nallow = always\n[url "ext::${hooks}/post-checkout "]\ninsteadOf = file:///rewritten\n`,
  );
  Object.assign(app.env, {
    GIT_DIR: app.at("../other"),
    GIT_OBJECT_DIRECTORY: app.at("../other/objects"),
  });
  expect(await add(team.url)).toMatchObject(OK);
  expect(app.read(PAGE)).toMatch(/^[^\r]*\$Id\$\n$/);
  expect(await add("git+file:///rewritten")).toMatchObject(refused("'ext' not allowed"));
  expect([app.exists("../ran"), app.exists("../other")]).toEqual([false, false]);
});

test.each([
  ["on-call/page.md.hbs", "../outside/page.md.hbs"],
  ["on-call/module.yaml", "../outside/page.md.hbs"],
  ["on-call/probes", "../outside"],
  ["on-call/lib/words.ts", "../outside/page.md.hbs"],
])("a link at %s is refused", async (link, target) => {
  const { app, team, add } = await besideTeam({
    "../outside/page.md.hbs": "x",
    "on-call/lib/words.ts": "",
  });
  app.remove(`../team/${link}`);
  fs.symlinkSync(app.at(target), app.at(`../team/${link}`));
  await team.commit();
  expect(await add(team.url)).toMatchObject(refused(`/${link}  is a link`));
  expect(app.tree()).toEqual({});
});

test("a submodule is never fetched: refused in a module's lib, and passed over elsewhere", async () => {
  const { team, add } = await besideTeam();
  const addSubmodule = async (place) => {
    await team.git("update-index", "--add", "--cacheinfo", `160000,${team.first},${place}`);
    await team.git("commit", "-qm", "A submodule");
  };
  await addSubmodule("vendor");
  expect(await add(team.url)).toMatchObject(OK);
  await addSubmodule("on-call/lib");
  expect(await add(team.url)).toMatchObject(refused("on-call/lib  is a submodule"));
});

test.each([
  ["on-call/module.yaml", "summary: x\nfiles: [{ from: ../../secret }]\n", ":2:11"],
  [
    "on-call/module.yaml",
    "summary: x\nfiles: [{ from: gone.md }]\n",
    ":2:11  files[0].from gone.md is not a file",
  ],
  ["on-call/page.md.hbs", "{{comands.test}}\n", ":1:"],
  ["on-call/page.md.hbs", Buffer.from([0xff]), "  is not UTF-8"],
])("a mistake in %s is named by its commit and place", async (file, text, message) => {
  const { app, team, add } = await besideTeam({ [file]: text });
  expect(await add(team.url)).toMatchObject(
    refused(`team@${team.first.slice(0, 7)}/${file}${message}`),
  );
  expect(app.tree()).toEqual({});
});

test("ssh is given the user and the port, and may not ask without a terminal", async () => {
  const { app, team, add, answers } = await besideTeam();
  const log = app.at("../ssh.log");
  app.write(
    "../ssh",
    `echo "$SSH_ASKPASS_REQUIRE $*" >> '${log}'\nfor last; do :; done\neval "git \${last#git-}"\n`,
  );
  Object.assign(app.env, { GIT_SSH_COMMAND: `sh ${app.at("../ssh")}`, GIT_SSH_VARIANT: "ssh" });
  const from = `git+ssh://git@localhost:2222${app.at("../team")}#main`;
  expect(await add(from)).toMatchObject(OK);
  expect(answers()).toMatchObject({ from, fromCommit: team.first });
  expect(app.read(log)).toMatch(/^force .*-p 2222 git@localhost git-upload-pack/);
});

/** Serves the team's repository as plain files on a loopback port, to one login. Gives the host. */
async function serve(app: Project, login: string): Promise<string> {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout ../key -out ../cert";
  await app.run(
    "openssl",
    `${request} -subj /CN=test -addext subjectAltName=IP:127.0.0.1`.split(" "),
  );
  app.env.GIT_SSL_CAINFO = app.at("../cert");
  await app.git("-C", "../team", "update-server-info");
  const server = https.createServer(
    { key: app.read("../key"), cert: app.read("../cert") },
    ({ url, headers }, reply) => {
      const given = atob(headers.authorization?.slice("Basic ".length) ?? "");
      const file = `../team/.git${url.replace(/^\/team|\?.*/g, "")}`;
      if (given !== login)
        reply
          .writeHead(401, { "www-authenticate": "Basic", "content-type": "text/plain" })
          .end(`Not ${given}`);
      else if (app.exists(file)) reply.end(fs.readFileSync(app.at(file)));
      else reply.writeHead(404).end();
    },
  );
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test.each([
  ["me:s3cret%2F%24", "me:s3cret/$"],
  ["s3cret", "s3cret:"],
])(
  "the https login %s is used, and is neither printed nor stored, even by a credential helper",
  async (typed, login) => {
    const { app, team, add, answers } = await besideTeam();
    const host = await serve(app, login);
    app.write("../home/.gitconfig", "[credential]\nhelper = store\n");
    const runs = [
      await add(`git+https://${host}/team`),
      await add(`git+https://${typed}-wrong@${host}/team`),
      await add(`git+https://${typed}@${host}/team`, "--json"),
      await app.cli("update", "--check", "--from", `git+https://${typed}@${host}/team#main`),
    ];
    expect(runs.map(({ code }) => code)).toEqual([2, 2, 0, 1]);
    expect(runs[0].stderr).toContain("terminal prompts disabled");
    expect(answers()).toMatchObject({ from: `git+https://${host}/team`, fromCommit: team.first });
    app.edit(ANSWERS, `//${host}/team`, `//${typed}@${host}/team`);
    runs.push(await app.cli("update", "--yes"));
    expect(JSON.stringify([runs, app.tree("..")])).not.toContain("s3cret");
  },
);

test("a module that is not installed stays out of git, and only a clone that adds it fetches", async () => {
  const { app, team, add } = await besideTeam({
    "on-call/module.yaml": "summary: x\nfiles: [{ from: a.md.hbs, to: .pi/prompts/page.md }]\n",
    "on-call/a.md.hbs": "Page.{{#if has.house-rules}} Politely.{{/if}}\n",
  });
  await app.git("init", "-q");
  await add(team.url);
  await app.git("add", "-A");
  await app.git("commit", "-qm", "harness");
  expect(await app.git("show")).not.toContain("customer's email");
  await app.git("clone", "-q", ".", "../clone");
  const adding = (folder) => app.cliIn(folder, "add", "house-rules", "--yes");

  fs.renameSync(app.at("../team"), app.at("../away"));
  expect(await app.cliIn("../clone", "update", "--check")).toMatchObject(OK);
  expect((await app.cliIn("../clone", "list")).stdout).toContain("house-rules");
  expect(await adding("../clone")).toMatchObject(refused("could not be fetched"));
  expect(await adding(".")).toMatchObject(OK);
  fs.renameSync(app.at("../away"), app.at("../team"));
  app.edit("../team/house-rules/module.yaml", "Never", "Always");
  await team.commit();
  expect(await adding("../clone")).toMatchObject(OK);
  expect(app.tree("../clone/.pi")).toEqual(app.tree(".pi"));
  expect(app.read(PAGE)).toContain("Politely");
});
