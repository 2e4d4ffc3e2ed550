// What can be asked of a battle (RULES.md, "Commands").
// Like an effect, each kind is one function that reads its fields and returns what runs.

import { removeArea } from "./areas.ts";
import { type Battle, Rejected } from "./battle.ts";
import { newBoard } from "./boards.ts";
import { nextRound, runUntil } from "./clock.ts";
import { activate, apply, counts, deactivate, removeContainer } from "./containers.ts";
import { Node } from "./node.ts";
import { giveOrder, obstacle } from "./orders.ts";
import { SOCKETED } from "./rules.ts";
import type { Container, Order, Unit } from "./state.ts";

type Command = (battle: Battle) => void;

export function readCommand(command: unknown): Command {
  const [read, body] = new Node("invalid_command", command).variant(KINDS);
  return read(body);
}

function advance(node: Node): Command {
  const duration = node.integer();
  return (battle) => {
    runUntil(battle, battle.time + duration);
    battle.log("advance");
  };
}

function cast(node: Node): Order {
  return {
    type: "cast",
    ability: node.field("ability").name(),
    target: node.optional("target", (each) => each.positive()),
    point: node.optional("point", (each) => each.point()),
  };
}

function move(node: Node): Order {
  return { type: "move", point: node.field("point").point() };
}

function stop(): Order {
  return { type: "stop" };
}

function order(read: (node: Node) => Order, node: Node): Command {
  const unitId = node.field("unit").positive();
  const given = read(node);
  const queued = node.field("queued", false).boolean();
  const checkOnly = node.field("check", false).boolean();
  return (battle) => {
    const unit = unitById(battle, unitId);
    if (checkOnly) battle.log("check", unitId, { note: { reason: obstacle(battle, unit, given, queued) } });
    else giveOrder(battle, unit, given, queued);
  };
}

function install(node: Node): Command {
  const unitId = node.field("unit").positive();
  const name = node.field("container").name();
  const item = node.optional("item", (each) => each.positive());
  return (battle) => {
    const unit = unitById(battle, unitId);
    if (!unit.alive) throw new Rejected("dead");
    if (!battle.rules.containers.has(name)) throw new Rejected("unknown");
    const socketed = SOCKETED.includes(battle.rules.containers.at(name).kind);
    if (socketed !== (item !== null) || (item && equipment(battle, item).holder !== unitId)) {
      throw new Rejected("item");
    }
    apply(battle, unit, name, newBoard(unitId, unit.at), item);
  };
}

function wear(worn: boolean, node: Node): Command {
  const id = node.positive();
  return (battle) => {
    const item = equipment(battle, id);
    if (counts(battle, item) === worn) throw new Rejected("item");
    (worn ? activate : deactivate)(battle, item);
  };
}

function remove(node: Node): Command {
  const id = node.positive();
  return (battle) => {
    if (battle.containers.has(id)) removeContainer(battle, battle.containers.at(id));
    else if (battle.areas.has(id)) removeArea(battle, battle.areas.at(id));
    else throw new Rejected("unknown");
  };
}

function unitById(battle: Battle, id: number): Unit {
  if (!battle.units.has(id)) throw new Rejected("unknown");
  return battle.units.at(id);
}

function equipment(battle: Battle, id: number): Container {
  const item = battle.containers.get(id);
  if (!item || battle.rules.containers.at(item.name).kind !== "equipment") throw new Rejected("item");
  return item;
}

const KINDS: Readonly<Record<string, (node: Node) => Command>> = {
  advance,
  nextRound: (node) => node.record(() => nextRound),
  cast: (node) => node.record((fields) => order(cast, fields)),
  move: (node) => node.record((fields) => order(move, fields)),
  stop: (node) => node.record((fields) => order(stop, fields)),
  install: (node) => node.record(install),
  equip: (node) => wear(true, node),
  unequip: (node) => wear(false, node),
  remove,
};
