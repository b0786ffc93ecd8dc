// The flags that Pi was started with.
import { parseArgs } from "@earendil-works/pi-coding-agent";

/** Pi names its process. Under the SDK the arguments are the host's, and may mean anything. */
export const isPiItself = (): boolean => /^pi(-rpc)?$/.test(process.title);

export const piFlags = () => parseArgs(isPiItself() ? process.argv.slice(2) : []);
