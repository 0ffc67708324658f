// Reading a macOS library.

const [MAGIC_64, HEADER_BYTES, LC_SYMTAB] = [0xfeedfacf, 32, 2];

/** @type {(library: Buffer) => number | undefined} `LC_SYMTAB.stroff`, if it is a 64-bit Mach-O file that has one */
export function stringTableOffset(library) {
  if (library.length < HEADER_BYTES || library.readUInt32LE(0) !== MAGIC_64) return undefined;
  for (let left = library.readUInt32LE(16), at = HEADER_BYTES; left > 0; left--, at += library.readUInt32LE(at + 4)) {
    if (library.readUInt32LE(at) === LC_SYMTAB) return library.readUInt32LE(at + 16);
  }
  return undefined;
}
