// Harnesses that earlier releases wrote, and that nobody has updated.
import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { firstRelease } from "../support/release-0.1.ts";
import { secondRelease } from "../support/release-0.2.ts";

test.each([
  ["0.1", firstRelease],
  ["0.2", secondRelease],
])("a harness of %s passes, with a warning that update is due", async (_release, harness) => {
  const report = await audit(harness(), "--static");
  const faults = report.files.filter(({ status }) => status !== "built" && status !== "design");
  expect(faults).toEqual([]);
  expect(report.summary.built).toBeGreaterThan(20);
  expect(report.files.filter(({ edited }) => edited)).toEqual([]);
  expect(report.codes).toEqual(["untrusted", "older-release"]);
  expect(report.code).toBe(0);
});

test("in such a harness, a file of the runtime that is not what the lock says is still broken", async () => {
  const report = await audit(
    secondRelease({ ".pi/lib/harness-guard.ts": "export {};" }),
    "--static",
  );
  expect([report.code, report.file(".pi/lib/harness-guard.ts").code]).toEqual([
    1,
    "runtime-differs",
  ]);
});
