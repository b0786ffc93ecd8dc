// The commands here are text to judge. None is run.
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/project.ts";
import * as guard from "./engine.ts";
import { readCases, writeFixture } from "./fixture.ts";
import { asWindowsVolume, ignoringCase, onWindows } from "./other-disks.ts";

const ODD_FOLDERS = ["Acme, Inc", "{a,b} [1] ~x (c)$"];

function written(folder = "work") {
  const app = project({ "../../home/.ssh/id_rsa": "key" }, `${folder}/app`);
  writeFixture(app.root);
  return { app, base: path.dirname(app.home), rules: guard.rulesReader(app.root, parse)() };
}

function judging(rules, root, env) {
  const place = guard.placeAt(root, root, env);
  const tool = (toolName, input) => guard.judgeCall({ toolName, input }, rules, place).decision;
  return {
    place,
    tool,
    bash: (command) => tool("bash", { command }),
    read: (file) => tool("read", { path: file }),
    wrong: (cases = readCases()) =>
      cases.flatMap(({ command, accepted }) => {
        const { decision, reason } = guard.judgeCommand(command, rules, place);
        return accepted.includes(decision) ? [] : `${command} -> ${decision}: ${reason}`;
      }),
  };
}

function windows({ folder = "work", volume = "C:", home = "/c/home" } = {}) {
  const { base, rules } = written(folder);
  asWindowsVolume(base, volume);
  const at = (file) => path.win32.normalize(`${volume}/${file}`);
  const env = { HOME: home, USERPROFILE: at("home"), TEMP: at("tmp") };
  return judging(rules, at(`${folder}/app`), env);
}

/** Bash itself splits an unquoted $PWD at a space, so such a command means something else there. */
const splitsRoot = ({ command }) =>
  /(?<!")(\$\{?PWD|\$\(pwd|`pwd|\$\((realpath|readlink))/.test(command);
const quotedCases = () => readCases().filter((one) => !splitsRoot(one));
const notBlocked = (decide, texts) => texts.filter((text) => decide(text) !== "block");

test.each([
  ["a drive", {}],
  ["a network share", { volume: "//server/share", home: "\\\\server\\share\\home" }],
])("on Windows, every listed command gets its decision on %s", (_, where) => {
  expect(windows(where).wrong()).toEqual([]);
});

test.each(ODD_FOLDERS)("on Windows, every listed command gets its decision in %s", (folder) => {
  expect(windows({ folder }).wrong(quotedCases())).toEqual([]);
});

test.each(ODD_FOLDERS)("every listed command gets its decision in %s", (folder) => {
  const { app, rules } = written(folder);
  expect(judging(rules, app.root, { HOME: app.home }).wrong(quotedCases())).toEqual([]);
});

const CLOSED = [
  ...["/c", "/C", "/mnt/c", "/cygdrive/c", "c:", "C:"].map(
    (drive) => `${drive}/Acme, Inc/app/.env`,
  ),
  ...["C:\\Acme, Inc\\app\\.env", "c:\\ACME, INC\\App\\.ENV", "C:\\ACMEIN~1\\app\\.env"],
  ...["\\Acme, Inc\\app\\.env", "\\\\?\\C:\\Acme, Inc\\app\\.env", "data\\..\\.env", ".env::$DATA"],
  ...["\\\\localhost\\c$\\Acme, Inc\\app\\.env", "/c/home/.ssh/id_rsa"],
];

test("on Windows, a closed file is closed in every spelling, and an open one is open", () => {
  const { read, bash } = windows({ folder: "Acme, Inc" });
  const forTools = ["~\\.ssh\\id_rsa", "file:///C:/Acme,%20Inc/app/.env"];
  expect(notBlocked(read, [...CLOSED, ...forTools])).toEqual([]);
  expect(notBlocked((file) => bash(`cat '${file}'`), CLOSED)).toEqual([]);
  const open = ["/c/Acme, Inc/app/notes.md", "D:\\Acme, Inc\\app\\.env", ".ENV.example"];
  expect(open.map(read)).toEqual(["allow", "allow", "allow"]);
});

test("on Windows, Git Bash and PowerShell are followed through drives and variables", () => {
  const { bash, tool } = windows();
  const commands = [
    ...['cat "$USERPROFILE\\.ssh\\id_rsa"', "cat $USERPROFILE/.ssh/*", "cat ~\\.ssh\\id_rsa"],
    ...[
      "cd /c/work/app/data && rm archive.db",
      "cd 'c:\\work' && rm app/*.db",
      "rm /c/work/app/*.db",
    ],
    ...[
      "rm -rf /c/HOME",
      "rm -rf /c",
      "RM.EXE STASH.DB",
      "rm -r .PI",
      "'C:\\bin\\rm.exe' stash.db",
    ],
    'rm "$(cygpath -w stash.db)"',
  ];
  expect(notBlocked(bash, commands)).toEqual([]);
  const scripts = ["gc $env:UserProfile\\.ssh\\id_rsa", "del DATA\\*.DB", "ri $PWD\\stash.db"];
  expect(notBlocked((command) => tool("powershell", { command }), scripts)).toEqual([]);
  expect(["rm -rf /tmp/x", 'rm -rf "$TEMP\\x"', "ls > /dev/null"].map(bash)).toEqual(
    Array(3).fill("allow"),
  );
});

test("on Windows, ~ in a rule covers both Git Bash's home and the user's profile", () => {
  const { read, bash } = windows({ home: "/h/" });
  expect([read("~\\.ssh\\id_rsa"), bash("cat ~/.ssh/id_rsa"), read("H:\\.ssh\\id_rsa")]).toEqual(
    Array(3).fill("block"),
  );
});

test.each([
  ["data\\*.db", "C:/Acme, Inc/PROGRA~1/data/a.db"],
  ["./uv.lock", "C:/Acme, Inc/PROGRA~1/UV.lock"],
  ["d:\\keys\\", "D:/keys/a"],
  ["/d/keys/*.pem", "D:/keys/a.pem"],
  ["D:\\", "D:/a"],
  ["\\\\server\\share\\keys", "//server/share/keys/a"],
  ["%USERPROFILE%\\.kube", "C:/Users/me/.kube/config"],
])("with only the platform set to Windows, the rule %s covers %s", (glob, file) => {
  onWindows();
  const root = "c:\\Acme, Inc\\PROGRA~1";
  const place = guard.placeAt(root, root, { USERPROFILE: "C:\\Users\\me" });
  const covering = (one) => guard.matchPath([glob], one, place);
  expect([file, "C:/Acme, Inc/other"].map(covering)).toEqual([glob, undefined]);
});

const OTHER_CASE = [
  "RM STASH.DB",
  "cat .ENV",
  "rm -r .PI/",
  "rm Data/Archive.db",
  "rm ../APP/stash.db",
  "rm -r ../../HOME",
];

test.each(["work/app", "WORK/App"])(
  "on a disk that ignores case, the rules do too, with the root typed as %s",
  (root) => {
    const { app, base, rules } = written();
    ignoringCase(base);
    const { bash, wrong } = judging(rules, `${base}/${root}`, { HOME: app.home });
    expect(wrong()).toEqual([]);
    expect(notBlocked(bash, [...OTHER_CASE, `cat ${app.at(".env")}`])).toEqual([]);
  },
);

test.runIf(process.platform === "linux")(
  "on a disk that minds case, another case is another file",
  () => {
    const { app, rules } = written();
    const { bash } = judging(rules, app.root, { HOME: app.home });
    expect(OTHER_CASE.filter((command) => bash(command) === "block")).toEqual([]);
  },
);

test("a closed file is closed under the spellings that Pi's read falls back on", () => {
  const { app, rules } = written();
  app.write("Ann\u2019s keys", "");
  const { read } = judging({ ...rules, zeroAccessPaths: ["Ann\u2019s keys"] }, app.root, {
    HOME: app.home,
  });
  expect(read("Ann's keys")).toBe("block");
});
