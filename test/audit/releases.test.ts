// Harnesses that earlier releases wrote, and that nobody has updated.
import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { firstRelease } from "../support/release-0.1.ts";
import { secondRelease } from "../support/release-0.2.ts";

test.each([
  ["0.1", firstRelease],
  ["0.2", secondRelease],
])("in a harness of %s, the only fault is that update is due", async (_release, harness) => {
  const report = await audit(harness(), "--static");
  const faults = report.files.filter(({ status }) => status !== "built" && status !== "design");
  expect(faults.filter(({ code }) => code !== "runtime-differs")).toEqual([]);
  expect(report.summary.built).toBeGreaterThan(20);
  expect(report.files.filter(({ edited }) => edited)).toEqual([]);
  expect(report.codes).toEqual(["untrusted"]);
});
