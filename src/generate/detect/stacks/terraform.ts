// OpenTofu too. ../guarded/terraform.ts keeps the state, and `*.tfvars` are among the settings in ../guarded/secret-kinds.ts.
import type { Directory } from "../directory.ts";
import type { Manifest, Stack } from "./stack.ts";

const TERRAFORM = "(terraform|tofu|terragrunt)( -\\S+)*";
const SOURCE = /\.(tf|tofu)$/;

export const terraform: Stack = {
  name: "terraform",
  markers: [SOURCE],
  deploys: true,
  needsNoManifest: true,
  read,
  programs: {
    lint: `tflint|${TERRAFORM} validate`,
    formatters: [`${TERRAFORM} fmt`],
    // Unless its providers are mocked, `test` builds real infrastructure.
    sideEffects: [`${TERRAFORM} (apply|destroy|import|test)`],
  },
  files: { code: { Terraform: ["tf", "tofu"] }, locks: [".terraform.lock.hcl"] },
  reviewHints: [
    [
      /terraform/i,
      "A change that replaces or destroys a resource, such as a rename with no `moved` block.",
    ],
  ],
};

function read(dir: Directory): Manifest {
  const isTofu = dir
    .andRoot()
    .some(
      (one) =>
        one.names(/^\.opentofu-version$|\.tofu$/).length > 0 ||
        /opentofu/.test(one.text(".terraform.lock.hcl", ".tool-versions", "mise.toml")),
    );
  const program = isTofu ? "tofu" : "terraform";
  const checks = [
    dir.names(SOURCE).length > 0 && `${program} validate`,
    dir.has(".tflint.hcl") && "tflint",
  ];
  return {
    language: "Terraform",
    defaults: {
      lint: checks.filter(Boolean).join(" && ") || undefined,
      format: `${program} fmt -recursive`,
    },
  };
}
