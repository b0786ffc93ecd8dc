import type { Directory } from "../directory.ts";
import { firstOf, type Manifest, type Stack } from "./stack.ts";

const CHART = /^Chart\.yaml$/;

export const helm: Stack = {
  name: "helm",
  markers: [CHART],
  deploys: true,
  buildsSubfolders: true,
  read,
  workspace: { members: (root) => (root.hasFolder("charts") ? ["charts/*"] : []), marker: CHART },
  programs: {
    test: "helm unittest",
    lint: "(helm|ct) lint",
    writers: ["helm-docs"],
    // `helm test` runs in a cluster.
    sideEffects: [
      "helm (install|upgrade|uninstall|rollback|push|test)|ct (install|lint-and-install)|helmfile (apply|sync)",
    ],
  },
  files: { locks: ["Chart.lock"] },
  reviewHints: [
    [
      /helm/i,
      "A value that is not quoted or has no default, or a change to a selector, which no upgrade can apply.",
    ],
  ],
};

function read(dir: Directory): Manifest {
  const get = dir.data("Chart.yaml");
  const hasTests = dir.files.namesIn(dir.path("tests")).some((name) => name.endsWith("_test.yaml"));
  return {
    language: "Helm",
    size: dir.files.foldersIn(dir.path("templates")).flatMap((one) => dir.files.namesIn(one))
      .length,
    name: get("name"),
    description:
      get("description") === "A Helm chart for Kubernetes" ? undefined : get("description"),
    defaults: { test: firstOf([hasTests, "helm unittest ."]), lint: "helm lint ." },
  };
}
