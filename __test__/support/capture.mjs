import { Capture } from "chain-handoff";

/** An ended Capture of `chunks`. */
export function captureOf(chunks, options) {
  const capture = new Capture(options);
  for (const chunk of chunks) capture.write(chunk);
  capture.end();
  return capture;
}
