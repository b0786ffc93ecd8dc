import { expect, test } from "vitest";
import { parseRequest } from "../../src/runtime/pge/request.ts";

test("flags come before the feature, and an unknown one is refused", () => {
  expect(parseRequest(" --max-revisions 1 --no-evaluator Add --yes")).toEqual({
    feature: "Add --yes",
    resume: false,
    maxRevisions: 1,
    evaluator: false,
  });
  expect(() => parseRequest("--max-revisions many x")).toThrow("is not understood");
  expect(() => parseRequest("--yes")).toThrow("Use /pge");
});
