import { harness } from "../support/project.ts";

export const STORAGE = ".pi/agents/expertise/storage-lead.md";
export const WEB = ".pi/agents/expertise/web-lead.md";
export const CONVENTIONS = ".pi/APPEND_SYSTEM.md";

export const ANSWERS = {
  modules: ["conventions", "guard", "team"],
  conventions: ["Prices are in cents."],
  leads: [
    { name: "storage", owns: ["db/"], lessons: ["Commit each insert."] },
    { name: "web", owns: ["web/"] },
  ],
};
export const FILES = {
  "db/a.py": "a = 1\n",
  "db/b.py": "b = 1\n",
  "web/page.ts": "page\n",
  "README.md": "readme\n",
};

export const shop = (files = {}, answers = {}) =>
  harness({ ...ANSWERS, ...answers }, { ...FILES, ...files });

export const read = (path) => ({ call: "read", args: { path } });
export const write = (path) => ({ call: "write", args: { path, content: "x\n" } });
export const bash = (command) => ({ call: "bash", args: { command } });
export const times = (text, part) => text.split(part).length - 1;
