// An attribute calculator for designers' formulas (spec/formulas/RULES.md).
//
//   const sheet = compileSheet(FIXED, ["攻击 = 力量 * 10"], ["力量"]);
//   const hero = new Instance(sheet);
//   hero.set(layers("力量").base, FIXED.parse("20"));
//   hero.add(layers("力量").ratio, FIXED.parse("0.5"));
//   FIXED.format(hero.get("攻击")); // "300"
//   compileExpression(FIXED, "攻击 / 2").evaluate((name) => hero.get(name)); // 150 * SCALE
//
// A `FIXED` number is an integer that counts ten-thousandths. A computed `Value` may instead be an `ErrorValue`:
// the string "div0" or "overflow". Whatever is refused throws `InvalidInput`.

export { compileExpression, type Expression } from "./expression.ts";
export { Instance } from "./instance.ts";
export { BINARY32, BINARY64, type ErrorValue, FIXED, type Mode, SCALE, type Value } from "./modes.ts";
export { compileSheet, type Layers, layers, listing, type Sheet } from "./sheet.ts";
export { load, restore, save, start, step } from "./suite.ts";
