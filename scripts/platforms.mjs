// The names of platforms, as index.js looks for them in native/.

/** Rust links musl statically by default, and then cannot make a shared library. */
export const DYNAMIC_MUSL = "-Ctarget-feature=-crt-static";

/** Without this, a macOS library records the path that it was built at. */
const INSTALL_NAME = "-Clink-arg=-Wl,-install_name,@rpath/chain-handoff.node";

/** @returns {string} */
function libc() {
  if (process.platform !== "linux") return "";
  const { header } = /** @type {{ header: object }} */ (process.report.getReport());
  return "glibcVersionRuntime" in header ? "-gnu" : "-musl";
}

/** The platform that this script runs on. */
export const HOST = `${process.platform}-${process.arch}${libc()}`;

/**
 * The platforms in the published package, and how each is cross-built.
 * @type {Record<string, { target: string, glibc?: string, flags?: string[] }>}
 */
export const SHIPPED = {
  "linux-x64-gnu": { target: "x86_64-unknown-linux-gnu", glibc: "2.17" },
  "linux-arm64-gnu": { target: "aarch64-unknown-linux-gnu", glibc: "2.17" },
  "linux-x64-musl": { target: "x86_64-unknown-linux-musl", flags: [DYNAMIC_MUSL] },
  "linux-arm64-musl": { target: "aarch64-unknown-linux-musl", flags: [DYNAMIC_MUSL] },
  "darwin-arm64": { target: "aarch64-apple-darwin", flags: [INSTALL_NAME] },
  "darwin-x64": { target: "x86_64-apple-darwin", flags: [INSTALL_NAME] },
  "win32-x64": { target: "x86_64-pc-windows-gnullvm" },
  "win32-arm64": { target: "aarch64-pc-windows-gnullvm" },
};
