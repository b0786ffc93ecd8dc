import { expect, test } from "vitest";
import { audit } from "./audit.ts";
import { needsPi } from "./fast.ts";
import type { Project } from "./project.ts";
import { stash } from "./stash.ts";

export interface Sabotage {
  file: string;
  how: string;
  change(app: Project, file: string): void;
  status?: string;
  /** Files that depend on it, and so must say that it blocked them. */
  blocks?: string[];
  /** Where it was moved to. */
  stray?: string;
}

export const edit = (from: string | RegExp, to: string) => (app: Project, file: string) =>
  app.edit(file, from, to);
export const overwrite = (text: string) => (app: Project, file: string) => app.write(file, text);
export const deleted = {
  how: "deleted",
  status: "missing",
  change: (app: Project, file: string) => app.remove(file),
};
export const movedTo = (stray: string) => ({
  how: `moved to ${stray}`,
  status: "missing",
  stray,
  change(app: Project, file: string) {
    app.write(stray, app.read(file));
    app.remove(file);
  },
});

/** One change to a good harness must make audit name that file and no other. */
export function testSabotages(sabotages: Sabotage[]) {
  for (const { file, how, change, status = "broken", blocks = [], stray } of sabotages) {
    test(`${file}, ${how}, is ${status}`, async () => {
      needsPi();
      const app = await stash();
      change(app, file);
      const report = await audit(app, "--approve");
      expect(report.faults, report.reasons).toEqual({
        [file]: status,
        ...(stray && { [stray]: "stray" }),
      });
      for (const dependent of blocks)
        expect(report.file(dependent).blockedBy, dependent).toBe(file);
      expect([report.mode, report.code]).toEqual(["live", status === "design" ? 0 : 1]);
    });
  }
}
