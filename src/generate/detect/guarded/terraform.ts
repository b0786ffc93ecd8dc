// Terraform's state is the only record of what was built. The default rules forbid reading it, and this forbids deleting it.
import { isTestOrExample } from "../side-folders.ts";
import type { Evidence } from "./evidence.ts";
import { except, type Guarded, withFewLines } from "./globs.ts";

export const TERRAFORM = /\.(tf|tofu|tfstate)$/;

export function findState(evidence: Evidence): Guarded[] {
  const files = evidence.named(TERRAFORM);
  const source =
    files.find((file) => !isTestOrExample(file)) ??
    evidence.linesOf("ignore").find(({ text }) => /^[^!]*\.tfstate/.test(text))?.file;
  if (!source) return [];
  const fixtures = files.filter(
    (file) => file.endsWith(".tfstate") && isTestOrExample(file) && evidence.files.isTracked(file),
  );
  // This one only says where the backend is, and `terraform init` makes it again.
  const backend = { glob: "**/.terraform/*.tfstate", source };
  return [{ glob: "*.tfstate", source }, ...[backend, ...withFewLines(fixtures)].map(except)];
}
