// The kinds of effect (RULES.md, "Effects").
// Each is one function that reads its fields and returns what runs. A field that it does not read is refused.

import { SCALE } from "../formulas/index.ts";
import * as areas from "./areas.ts";
import { maxMana } from "./attributes.ts";
import type { Battle, Effect } from "./battle.ts";
import { locate, PLACES, type Place, ROLES, search as searchUnits, unitOf, whole } from "./boards.ts";
import { apply, removeBuffs } from "./containers.ts";
import { STEP_MS } from "./geometry.ts";
import type { Node } from "./node.ts";
import { launch } from "./projectiles.ts";
import type { Scope } from "./scope.ts";
import type { Board, Point, Unit } from "./state.ts";
import { dealDamage, restoreHp, spawn } from "./units.ts";

const MAX_TREE_DEPTH = 32;

export function readEffects(node: Node, scope: Scope): Effect[] {
  scope.depth++;
  const effects = node.items().map((item) => readEffect(item, scope));
  scope.depth--;
  return effects;
}

function readEffect(node: Node, scope: Scope): Effect {
  if (scope.depth > MAX_TREE_DEPTH) node.refuse(`effects nest at most ${MAX_TREE_DEPTH} deep`);
  const [read, body] = node.variant(KINDS);
  return body.record((fields) => read(fields, scope));
}

/** Makes an effect on the unit that `who` names. It does nothing if that is absent or dead. */
function onUnit(node: Node, act: (battle: Battle, board: Board, unit: Unit) => void): Effect {
  const who = node.field("who", "target").choice(ROLES);
  return (battle, board) => {
    const unit = battle.living(board[who]);
    if (unit) act(battle, board, unit);
  };
}

/** Makes an effect at the place that `at` names. It does nothing if that is an absent unit. */
function atPlace(
  node: Node,
  fallback: Place,
  act: (battle: Battle, board: Board, at: Point) => void,
): Effect {
  const place = node.field("at", fallback).choice(PLACES);
  return (battle, board) => {
    const at = locate(battle, board, place);
    if (at) act(battle, board, at);
  };
}

function damage(node: Node, scope: Scope): Effect {
  const amount = scope.amount(node.field("amount"));
  const flags = node.field("flags", []).names();
  return onUnit(node, (battle, board, unit) => {
    dealDamage(battle, board.caster, unit, whole(amount(battle, board)), flags);
  });
}

function heal(node: Node, scope: Scope): Effect {
  const amount = scope.amount(node.field("amount"));
  return onUnit(node, (battle, board, unit) => {
    restoreHp(battle, board.caster, unit, whole(amount(battle, board)));
  });
}

function mana(node: Node, scope: Scope): Effect {
  const amount = scope.amount(node.field("amount"));
  return onUnit(node, (battle, board, unit) => {
    const changed = unit.mana + Math.floor(amount(battle, board) / SCALE);
    battle.update("mana", unit, { mana: Math.max(0, Math.min(changed, maxMana(unit))) });
  });
}

function applyBuff(node: Node, scope: Scope): Effect {
  const buff = scope.reference("buff", node.field("buff"));
  return onUnit(node, (battle, board, unit) => apply(battle, unit, buff, board));
}

function removeBuff(node: Node, scope: Scope): Effect {
  const buff = node.optional("buff", (each) => scope.reference("buff", each));
  return onUnit(node, (battle, _, unit) => removeBuffs(battle, unit, buff));
}

function createArea(node: Node, scope: Scope): Effect {
  const area = scope.reference("area", node.field("area"));
  return atPlace(node, "point", (battle, board, at) => areas.createArea(battle, area, at, board));
}

function summon(node: Node, scope: Scope): Effect {
  const name = scope.reference("unit", node.field("unit"));
  const duration = node.optional("duration", (each) => each.positive());
  return atPlace(node, "point", (battle, board, at) => {
    const caster = unitOf(battle, board, "caster");
    if (caster) spawn(battle, [{ name, at, team: caster.team }], duration && battle.time + duration);
  });
}

function store(node: Node, scope: Scope): Effect {
  const nameNode = node.field("name");
  const name = scope.defineValue(nameNode.name(), nameNode);
  const amount = scope.amount(node.field("amount"));
  return (battle, board) => {
    board.stored = { ...board.stored, [name]: amount(battle, board) };
  };
}

function changeDamage(node: Node, scope: Scope): Effect {
  const amount = scope.amount(node.field("amount"));
  return (battle, board) => setPending(battle, whole(amount(battle, board)));
}

function cancelDamage(): Effect {
  return (battle) => setPending(battle, 0);
}

function setPending(battle: Battle, amount: number): void {
  const signal = battle.signals.at(-1);
  if (signal?.point === "beforeDamage" && signal.amount) signal.amount = amount;
}

function sequence(node: Node, scope: Scope): Effect {
  const effects = readEffects(node.field("effects"), scope);
  return (battle, board) => battle.run(effects, board);
}

function condition(node: Node, scope: Scope): Effect {
  const holds = scope.condition(node.field("if"));
  const effects = readEffects(node.field("effects", []), scope);
  const otherwise = readEffects(node.field("else", []), scope);
  return (battle, board) => battle.run(holds(battle, board) ? effects : otherwise, board);
}

function search(node: Node, scope: Scope): Effect {
  const radius = node.optional("radius", (each) => each.integer());
  const count = node.optional("count", (each) => each.positive()) ?? Infinity;
  const holds = scope.condition(node.field("if", {}));
  const effects = readEffects(node.field("effects"), scope);
  return atPlace(node, "point", (battle, board, centre) => {
    for (const target of searchUnits(battle, board, centre, radius, holds).slice(0, count)) {
      battle.run(effects, { ...board, target });
    }
  });
}

function periodic(node: Node, scope: Scope): Effect {
  const interval = node.field("interval").positive();
  const count = node.optional("count", (each) => each.positive());
  const channelled = node.field("channelled", false).boolean();
  scope.scripts.set(node.path, { effects: readEffects(node.field("effects"), scope), condition: () => true });
  return (battle, board) => {
    if (channelled && unitOf(battle, board, "caster")?.phase !== "channel") return;
    battle.create("begin", "periodics", {
      id: battle.nextId,
      script: node.path,
      board: { ...board },
      interval,
      left: count,
      channel: channelled ? board.caster : null,
      nextPulse: battle.time + interval,
    });
  };
}

function projectile(node: Node, scope: Scope): Effect {
  const speed = node.field("speed").integer();
  const homing = node.optional("homing", (each) => each.choice(ROLES));
  const radius = node.field("radius", 0).integer();
  const carry = node.optional("carry", (each) => each.choice(ROLES));
  const holds = scope.condition(node.field("if", {}));
  scope.scripts.set(node.path, { effects: readEffects(node.field("effects", []), scope), condition: holds });
  return atPlace(node, "source", (battle, board, at) => {
    if (homing && !battle.living(board[homing])) return;
    launch(battle, {
      id: battle.nextId,
      script: node.path,
      board: { ...board },
      at,
      speed,
      homing: homing && board[homing],
      aim: homing ? null : board.point,
      radius,
      cargo: carry && board[carry],
      nextStep: battle.time + STEP_MS,
    });
  });
}

const KINDS: Readonly<Record<string, (node: Node, scope: Scope) => Effect>> = {
  damage,
  heal,
  mana,
  applyBuff,
  removeBuff,
  createArea,
  summon,
  store,
  changeDamage,
  cancelDamage,
  sequence,
  condition,
  search,
  periodic,
  projectile,
};
