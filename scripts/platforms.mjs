// The names of platforms, as index.js looks for them in native/.

/** @returns {string} */
function libc() {
  if (process.platform !== "linux") return "";
  const { header } = /** @type {{ header: object }} */ (process.report.getReport());
  return "glibcVersionRuntime" in header ? "-gnu" : "-musl";
}

/** The platform that this script runs on. */
export const HOST = `${process.platform}-${process.arch}${libc()}`;
