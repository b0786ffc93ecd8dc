import { Files } from "../../shared/input/files.ts";
import { inPackage } from "../../shared/package.ts";
import { originUrl } from "../project/repository.ts";

/** Where CI could get create-harness: a tarball in the project, or else the origin of the checkout that is running. */
export function guessSource(root: string): string | undefined {
  const project = new Files(root);
  const tarball = [".", "vendor", "tools"]
    .flatMap((folder) => project.list(folder))
    .findLast((file) => /(^|\/)create-harness-[^/]*\.tgz$/.test(file));
  const origin = /^(https:\/\/|ssh:\/\/|git@)\S+/.exec(originUrl(inPackage(".")))?.[0];
  // A password in the address must not be committed.
  return tarball ?? origin?.replace(/^https:\/\/([^/]*@)?/, "git+https://");
}
