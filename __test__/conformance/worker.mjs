import { once } from "node:events";
import { Worker, isMainThread, parentPort } from "node:worker_threads";
import * as api from "chain-handoff";
import conform from "./checks.cjs";

if (isMainThread) {
  const [result] = await once(new Worker(new URL(import.meta.url)), "message");
  // The addon must still work here after a worker has loaded it.
  await conform(api);
  console.log(result);
} else {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a port has no origin
  parentPort.postMessage(await conform(api));
}
