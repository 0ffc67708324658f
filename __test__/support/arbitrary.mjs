// Seeded generators of awkward text.
import fc from "fast-check";

export const check = (arbitraries, predicate, numRuns = 300) =>
  fc.assert(fc.property(...arbitraries, predicate), { seed: 20_250_101, numRuns });

export const join = (arbitrary, maxLength) =>
  fc.array(arbitrary, { maxLength, size: "max" }).map((parts) => parts.join(""));

const ATOMS = [
  ["a", " ", "\n", "\r\n", "\0", "\x7f", "\x80", "é", "ÿ", "\u07ff", "\u0800", "你", "✓", "\uffff", "\ufeff"],
  ["😀", "\u{10ffff}", "\ud83d", "\ude00", "\udbff", "\udc00", "e\u0301", "🇫🇷", "👩‍👩‍👧"],
  ["$&", "$$", "$`", "$'", '"', "\\", "{previous}", "<<<END 00>>>"],
].flat();

export const shortText = join(fc.constantFrom(...ATOMS), 8);

const motif = fc.oneof(shortText, fc.constantFrom(...ATOMS)).filter(Boolean);

/** A repeated motif of about `bytes`, between two short pieces. */
export const textOfSize = (bytes) =>
  fc
    .tuple(shortText, motif, bytes, shortText)
    .map(([start, unit, size, end]) => start + unit.repeat(Math.floor(size / Buffer.byteLength(unit))) + end);

const near = (size) => fc.integer({ min: size - 40, max: size + 8 });

/** Outputs that crowd the sizes at which the addon changes its method. */
export const output = fc.oneof(
  shortText,
  textOfSize(fc.oneof(near(1024), near(10_922), near(32_768), near(65_536), near(98_304))),
  textOfSize(fc.nat(150_000)),
);
