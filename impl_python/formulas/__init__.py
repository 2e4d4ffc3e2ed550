"""An attribute calculator for designers' formulas (spec/formulas/RULES.md).

    sheet = compile_sheet(FIXED, ["攻击 = 力量 * 10"], layered=["力量"])
    hero = Instance(sheet)
    hero.set(layers("力量").base, FIXED.parse("20"))
    hero.add(layers("力量").ratio, FIXED.parse("0.5"))
    FIXED.format(hero.get("攻击"))  # "300"
    compile_expression(FIXED, "攻击 / 2").evaluate(hero.get)  # 150 * SCALE

A `FIXED` number is an integer that counts ten-thousandths. A computed value may instead be an `ErrorValue`:
the string "div0" or "overflow". Whatever is refused raises `InvalidInput`.
"""

from .expression import Expression, compile_expression
from .instance import Instance
from .modes import BINARY32, BINARY64, FIXED, SCALE, ErrorValue, Mode
from .sheet import Layers, Sheet, compile_sheet, layers
from .suite import load, restore, save, start, step

__all__ = [
    "BINARY32",
    "BINARY64",
    "FIXED",
    "SCALE",
    "ErrorValue",
    "Expression",
    "Instance",
    "Layers",
    "Mode",
    "Sheet",
    "compile_expression",
    "compile_sheet",
    "layers",
    "load",
    "restore",
    "save",
    "start",
    "step",
]
