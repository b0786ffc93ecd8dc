import { inPackage } from "../../shared/package.ts";
import { Folder } from "../project/folder.ts";

/** Where CI could get create-harness: a tarball in the project, or else the origin of the checkout that is running. */
export function guessSource(root: string, checkout = inPackage(".")): string | undefined {
  const project = new Folder(root);
  const tarball = ["", "vendor", "tools"]
    .flatMap((folder) => project.files(folder))
    .findLast((file) => /(^|\/)create-harness-[^/]*\.tgz$/.test(file));
  const config = new Folder(checkout).text(".git/config");
  const origin = /^\[remote "origin"\][^[]*?url = ((?:https|ssh):\/\/\S+|git@\S+)/m.exec(config);
  // A password in the address must not be committed.
  return tarball ?? origin?.[1]?.replace(/^https:\/\/([^/]*@)?/, "git+https://");
}
