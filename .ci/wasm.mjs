// Runs a test program that was compiled to WebAssembly. It cannot print, so a failure shows as a trap.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
