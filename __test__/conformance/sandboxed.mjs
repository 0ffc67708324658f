// What must work with no native addon, no child process and no file to write. It is run as it is, and in bundles.
import { Capture, backend, compose, fenceHandoff } from "chain-handoff";

function expect(holds, what) {
  if (!holds) throw new Error(`It is not so that ${what}`);
}

export async function check() {
  expect(fenceHandoff("a\ud83d").includes(">>>\na\ud83d\n"), "a lone surrogate passes through the drop-in");
  expect(fenceHandoff("") !== fenceHandoff(""), "nonces differ");

  const filler = Array.from({ length: 3000 }, (_, at) => `step ${at} 界\n`).join("");
  const chunks = [filler, new TextEncoder().encode("\x1b[31merror:\x1b[0m no door\n"), filler];
  const log = await Capture.from(chunks, { keep: "relevant", clean: true, maxInputBytes: 1000 });
  expect(compose("", JSON.parse(JSON.stringify(log))).task.includes("\nerror: no door\n"), "the failure crosses");

  const { warnings } = compose("", filler, { spillDir: "/no/such/folder", maxInputBytes: 256, salvage: true });
  return `runs on ${backend}; a file gives ${warnings[0].cause.code}`;
}
