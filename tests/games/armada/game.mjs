// A solo deck-builder: buy ships and forts, and sink three flagships before the harbour falls.
// Illegal commands are refused. The piles' order is hidden, so a saved state cannot be restored.
// make(fault) plants one fault.
import { Refusal } from "./adapter.mjs";

// A card's `ally` bonus is gained if another card of its flag is already on the table. Forts stay on the table.
const CARDS = {
  skiff: { cost: 0, gain: { gold: 1 } },
  gunboat: { cost: 0, gain: { power: 1 } },
  wreck: { cost: 0, gain: {} },
  trader: { cost: 2, act: 1, flag: "guild", gain: { gold: 2 }, ally: { repair: 2 } },
  cutter: { cost: 2, act: 1, flag: "navy", gain: { power: 2 }, ally: { power: 1 } },
  salvager: { cost: 3, act: 1, flag: "guild", gain: { gold: 1, scraps: 1 }, ally: { gold: 1 } },
  scout: { cost: 3, act: 1, flag: "navy", gain: { power: 1, draw: 1 }, ally: { gold: 1 } },
  battery: { cost: 4, act: 1, flag: "navy", fort: true, gain: { power: 2 } },
  frigate: { cost: 5, act: 2, flag: "navy", gain: { power: 4 }, ally: { draw: 1 } },
  drydock: { cost: 5, act: 2, flag: "guild", fort: true, gain: { gold: 1, repair: 2 } },
  fireship: { cost: 6, act: 3, gain: { power: 2 } },
};
const FLAGSHIPS = [
  { hull: 12, guns: 1 },
  { hull: 24, guns: 2 },
  { hull: 40, guns: 3 },
];
const ESCORT = { hull: 3, guns: 1 };
const HAND = 5,
  MAX_FORTS = 3,
  MAX_ESCORTS = 3,
  LAST_TURN = 40,
  FIRE_DAMAGE = 3;

function rand(s, n) {
  s.rng = (Math.imul(s.rng, 1664525) + 1013904223) >>> 0;
  return (s.rng >>> 8) % n;
}

function shuffle(s, cards) {
  for (let i = cards.length - 1; i > 0; i--) {
    const j = rand(s, i + 1);
    [cards[i], cards[j]] = [cards[j], cards[i]];
  }
  return cards;
}

const byId = (list, id) => list.find((entry) => entry.id === id);
const take = (list, id) =>
  list.splice(
    list.findIndex((entry) => entry.id === id),
    1,
  )[0];
const mint = (s, kind) => ({ id: s.nextId++, kind });
const escorts = (s) => s.enemies.filter((enemy) => enemy.kind === "escort");
const launch = (s, kind, { hull, guns }) => s.enemies.push({ id: s.nextId++, kind, hull, guns });

function marketCard(s) {
  const kinds = Object.keys(CARDS).filter((kind) => CARDS[kind].act <= s.act);
  return mint(s, kinds[rand(s, kinds.length)]);
}

/** What the player may see. */
function save({ rng, deck, discard, ...open }) {
  return { ...open, deckSize: deck.length, discard: discard.toSorted((a, b) => a.id - b.id) };
}

export function make(fault) {
  const bug = (name) => name === fault;

  function start(config, seed) {
    const s = {
      rng: seed >>> 0,
      status: "playing",
      turn: 1,
      act: 1,
      nextId: 1,
      harbour: config.harbour,
      gold: 0,
      power: 0,
      scraps: 0,
      deck: [],
      hand: [],
      table: [],
      discard: [],
      forts: [],
      kept: 0,
      market: [],
      enemies: [],
    };
    for (let i = 0; i < 10; i++) s.deck.push(mint(s, i < 7 ? "skiff" : "gunboat"));
    shuffle(s, s.deck);
    for (let i = 0; i < config.marketSize; i++) s.market.push(marketCard(s));
    launch(s, "flagship", FLAGSHIPS[0]);
    draw(s, HAND);
    return s;
  }

  /** Why a command is illegal, or nothing if it is legal. */
  function objection(s, c) {
    if (s.status !== "playing") return "the battle is over";
    const held = byId(s.hand, c.card);
    switch (c.type) {
      case "play":
        if (!held) return "not in hand";
        if (held.kind === "wreck") return "a wreck cannot sail";
        if (held.id === s.kept) return "kept for the next turn";
        return CARDS[held.kind].fort && s.forts.length >= MAX_FORTS ? "no room for a fort" : undefined;
      case "buy": {
        const card = byId(s.market, c.card);
        if (!card) return "not for sale";
        return CARDS[card.kind].cost > s.gold ? "not enough gold" : undefined;
      }
      case "fire": {
        const enemy = byId(s.enemies, c.target);
        if (!enemy) return "no such enemy";
        if (s.power === 0) return "no power";
        if (enemy.kind === "flagship" && escorts(s).length > 0) return "an escort is in the way";
        return;
      }
      case "scrap":
        if (s.scraps === 0) return "no salvage crew";
        if (!held && !byId(s.discard, c.card)) return "not in hand or discarded";
        return c.card === s.kept && !bug("scrap-kept-card") ? "kept for the next turn" : undefined;
      case "man": {
        const fort = byId(s.forts, c.card);
        if (!fort) return "no such fort";
        return fort.ready ? undefined : "the fort is not ready";
      }
      case "keep":
        if (!held) return "not in hand";
        return s.kept ? "a card is already kept" : undefined;
      default:
        return c.type === "endTurn" ? undefined : "unknown command";
    }
  }

  function moves(_config, s) {
    const all = [{ type: "endTurn" }];
    for (const { id } of s.hand) for (const type of ["play", "keep", "scrap"]) all.push({ type, card: id });
    for (const { id } of s.discard) all.push({ type: "scrap", card: id });
    for (const { id } of s.market) all.push({ type: "buy", card: id });
    for (const { id } of s.forts) all.push({ type: "man", card: id });
    for (const { id } of s.enemies) all.push({ type: "fire", target: id });
    return all.filter((c) => !objection(s, c));
  }

  function draw(s, count) {
    for (let i = 0; i < count; i++) {
      if (s.deck.length === 0) s.deck = shuffle(s, s.discard.splice(0));
      if (s.deck.length > 0) s.hand.push(s.deck.pop());
    }
  }

  function gain(config, s, { gold = 0, power = 0, scraps = 0, repair = 0, draw: cards = 0 }) {
    s.gold += gold;
    s.power += power;
    s.scraps += scraps;
    s.harbour = Math.min(config.harbour, s.harbour + repair);
    if (cards > s.deck.length && bug("draw-skips-reshuffle")) return;
    draw(s, cards);
  }

  function clearSunk(s) {
    const sunk = s.enemies.filter((enemy) => enemy.hull <= 0);
    s.enemies = s.enemies.filter((enemy) => enemy.hull > 0);
    const prizes = sunk.filter((enemy) => enemy.kind === "escort").length;
    s.gold += prizes > 1 && bug("one-prize-per-blast") ? 1 : prizes;
    if (!sunk.some((enemy) => enemy.kind === "flagship")) return;
    if (s.act === FLAGSHIPS.length) {
      s.status = "won";
      return;
    }
    launch(s, "flagship", FLAGSHIPS[s.act++]);
    launch(s, "escort", ESCORT);
  }

  function enemyTurn(s) {
    for (const enemy of s.enemies) s.harbour -= enemy.guns;
    if (s.turn % 3 === 0 && escorts(s).length < MAX_ESCORTS) launch(s, "escort", ESCORT);
    if (s.act >= 2 && s.turn % 4 === 0) s.discard.push(mint(s, "wreck"));
    // The last flagship shells the dearest fort, or the oldest of the dearest.
    if (s.act === FLAGSHIPS.length && s.turn % 2 === 0 && s.forts.length > 0) {
      const highest = Math.max(...s.forts.map((fort) => CARDS[fort.kind].cost));
      const dearest = s.forts.filter((fort) => CARDS[fort.kind].cost === highest);
      const { id, kind } = take(s.forts, (bug("shelling-hits-newest") ? dearest.at(-1) : dearest[0]).id);
      s.discard.push({ id, kind });
    }
  }

  const actions = {
    play(s, command, config) {
      const card = take(s.hand, command.card),
        rules = CARDS[card.kind];
      if (rules.fort) {
        s.forts.push({ ...card, ready: true });
        return;
      }
      const flies = (other) => CARDS[other.kind].flag === rules.flag;
      const allied =
        rules.ally && (s.table.some(flies) || (s.forts.some(flies) && !bug("forts-are-not-allies")));
      gain(config, s, rules.gain);
      if (allied) gain(config, s, rules.ally);
      if (card.kind !== "fireship") {
        s.table.push(card);
        return;
      }
      for (const enemy of s.enemies) enemy.hull -= FIRE_DAMAGE;
      clearSunk(s);
    },
    buy(s, command) {
      const slot = s.market.findIndex(({ id }) => id === command.card),
        card = take(s.market, command.card);
      s.gold -= CARDS[card.kind].cost;
      s.discard.push(card);
      s.market.splice(bug("market-refills-at-end") ? s.market.length : slot, 0, marketCard(s));
    },
    fire(s, command) {
      const enemy = byId(s.enemies, command.target),
        damage = Math.min(s.power, enemy.hull);
      s.power = s.power > damage && bug("overkill-wastes-power") ? 0 : s.power - damage;
      enemy.hull -= damage;
      clearSunk(s);
    },
    scrap(s, command) {
      take(byId(s.hand, command.card) ? s.hand : s.discard, command.card);
      s.scraps--;
    },
    man(s, command, config) {
      const fort = byId(s.forts, command.card);
      fort.ready = false;
      gain(config, s, CARDS[fort.kind].gain);
    },
    keep(s, command) {
      s.kept = command.card;
    },
    endTurn(s) {
      s.discard.push(...s.table.splice(0), ...s.hand.filter(({ id }) => id !== s.kept));
      s.hand = s.hand.filter(({ id }) => id === s.kept);
      s.gold = s.power = s.kept = 0;
      if (s.scraps === 0 || !bug("salvage-carries-over")) s.scraps = 0;
      enemyTurn(s);
      for (const fort of s.forts) fort.ready = true;
      draw(s, HAND - s.hand.length);
      if (s.harbour <= 0 || s.turn === LAST_TURN) s.status = "lost";
      else s.turn++;
    },
  };

  function step(config, state, command) {
    const reason = objection(state, command);
    if (reason) throw new Refusal("invalid_command", reason);
    const s = JSON.parse(JSON.stringify(state));
    actions[command.type](s, command, config);
    return s;
  }

  return { start, step, moves, save };
}
