// A trading game: haul goods round a ring of towns, fill contracts and rise in the guild before the season ends.
// Illegal commands are refused. make(fault) plants one fault.
import { Refusal } from "./adapter.mjs";

const GOODS = {
  grain: { price: 6, rank: 0 },
  cloth: { price: 11, rank: 0 },
  iron: { price: 17, rank: 0 },
  spice: { price: 30, rank: 1 },
};
const NAMES = Object.keys(GOODS);
const RANK_REPUTATION = [0, 6, 14];
const UPGRADE_COST = { wagon: 45, guard: 35 };
const LOAN_SIZES = [25, 50, 100];
const MAX_UPGRADE = 3,
  MAX_CONTRACTS = 3,
  MAX_LOANS = 2,
  LOAN_DAYS = 10,
  MAX_STOCK = 12,
  MASTER = 2;

function rand(s, n) {
  s.rng = (s.rng * 48271) % 2147483647;
  return s.rng % n;
}
const byId = (list, id) => list.find((entry) => entry.id === id);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const load = (s) => sum(Object.values(s.cargo));
const capacity = (s) => 10 + 5 * s.upgrades.wagon;
const upgradeCost = (s, part) => UPGRADE_COST[part] * (s.upgrades[part] + 1);
const stall = (s, good) => s.towns[s.at].market[good];
const neighbours = (s) => [1, s.towns.length - 1].map((offset) => (s.at + offset) % s.towns.length);
const rankOf = (reputation) => RANK_REPUTATION.findLastIndex((needed) => reputation >= needed);
const perGood = (value) => Object.fromEntries(NAMES.map((good) => [good, value(good)]));

function foundTown(s) {
  const market = perGood((good) => {
    const usual = Math.floor((GOODS[good].price * (70 + rand(s, 61))) / 100);
    return { usual, price: usual, stock: 4 + rand(s, 7) };
  });
  return { market };
}

function postOffers(s) {
  const allowed = NAMES.filter((good) => GOODS[good].rank <= s.rank);
  s.offers = [0, 1].map((slot) => {
    const royal = s.rank === MASTER && slot === 0;
    const good = royal ? "spice" : allowed[rand(s, allowed.length)];
    const quantity = (royal ? 5 : 2) + rand(s, 4);
    const town = (s.at + 1 + rand(s, s.towns.length - 1)) % s.towns.length;
    const fee = quantity * GOODS[good].price + 12 + rand(s, 15) + (royal ? 60 : 0);
    return { id: s.nextId++, good, quantity, town, fee, due: s.day + 3 + rand(s, 4), royal };
  });
}

function driftMarkets(s) {
  for (const town of s.towns) {
    for (const goods of NAMES.map((good) => town.market[good])) {
      goods.price = Math.max(2, goods.price + Math.sign(goods.usual - goods.price) + rand(s, 3) - 1);
      goods.stock = Math.min(MAX_STOCK, goods.stock + 1);
    }
  }
}

export function make(fault) {
  const bug = (name) => name === fault;

  function start(config, seed) {
    const s = {
      rng: (Math.abs(seed) % 2147483646) + 1,
      status: "trading",
      day: 1,
      nextId: 1,
      at: 0,
      coins: config.coins,
      reputation: 0,
      rank: 0,
      streak: 0,
      news: "none",
      cargo: perGood(() => 0),
      upgrades: { wagon: 0, guard: 0 },
      towns: [],
      offers: [],
      contracts: [],
      loans: [],
    };
    for (let i = 0; i < config.towns; i++) s.towns.push(foundTown(s));
    postOffers(s);
    return s;
  }

  /** Why a command is illegal, or nothing if it is legal. */
  function objection(s, c) {
    if (s.status !== "trading") return "the season is over";
    switch (c.type) {
      case "buy": {
        const { price, stock } = stall(s, c.good),
          room = capacity(s) - load(s);
        if (GOODS[c.good].rank > s.rank) return "the guild forbids it";
        if (c.quantity > stock) return "not enough in stock";
        if (c.quantity * price > s.coins) return "not enough coins";
        if (c.quantity > room || (c.quantity === room && bug("full-wagon-refused")))
          return "no room in the wagon";
        return;
      }
      case "sell":
        return c.quantity > s.cargo[c.good] ? "not enough cargo" : undefined;
      case "travel":
        return neighbours(s).includes(c.town) ? undefined : "no road leads there";
      case "accept":
        if (!byId(s.offers, c.contract)) return "no such offer";
        return s.contracts.length >= MAX_CONTRACTS ? "too many contracts" : undefined;
      case "deliver": {
        const contract = byId(s.contracts, c.contract);
        if (!contract) return "no such contract";
        if (contract.town !== s.at) return "wrong town";
        return s.cargo[contract.good] < contract.quantity ? "not enough cargo" : undefined;
      }
      case "borrow":
        if (s.loans.length >= MAX_LOANS) return "too many loans";
        return s.loans.some((loan) => loan.due < s.day) ? "a loan is overdue" : undefined;
      case "repay": {
        const loan = byId(s.loans, c.loan);
        if (!loan) return "no such loan";
        return loan.owed > s.coins ? "not enough coins" : undefined;
      }
      case "upgrade":
        if (s.upgrades[c.part] >= MAX_UPGRADE) return "already the best";
        if (upgradeCost(s, c.part) > s.coins) return "not enough coins";
        if (s.loans.some((loan) => loan.due < s.day) && !bug("upgrade-while-overdue"))
          return "a loan is overdue";
        return;
      default:
        return c.type === "rest" ? undefined : "unknown command";
    }
  }

  function moves(_config, s) {
    const all = [{ type: "rest" }];
    for (const town of neighbours(s)) all.push({ type: "travel", town });
    for (const good of NAMES) {
      for (let quantity = 1; quantity <= 10; quantity++)
        all.push({ type: "buy", good, quantity }, { type: "sell", good, quantity });
    }
    for (const { id } of s.offers) all.push({ type: "accept", contract: id });
    for (const { id } of s.contracts) all.push({ type: "deliver", contract: id });
    for (const amount of LOAN_SIZES) all.push({ type: "borrow", amount });
    for (const { id } of s.loans) all.push({ type: "repay", loan: id });
    for (const part in UPGRADE_COST) all.push({ type: "upgrade", part });
    return all.filter((c) => !objection(s, c));
  }

  function changeReputation(s, change) {
    s.reputation = Math.max(0, s.reputation + change);
    const rank = rankOf(s.reputation);
    if (s.rank === MASTER && rank < MASTER && bug("master-never-demoted")) return;
    s.rank = rank;
  }

  function ambush(s) {
    if (load(s) === 0 || rand(s, 10) >= 3 - s.upgrades.guard) return;
    const carried = NAMES.filter((good) => s.cargo[good] > 0);
    const good = carried.length > 1 && bug("bandits-take-cheapest") ? carried[0] : carried.at(-1);
    s.cargo[good] -= Math.ceil(s.cargo[good] / 3);
    s.news = "ambush";
  }

  function endDay(config, s) {
    s.day++;
    driftMarkets(s);
    for (const loan of s.loans) loan.owed += Math.ceil(loan.owed / (loan.due < s.day ? 12 : 40));
    for (const contract of s.contracts.filter(({ due }) => due < s.day)) {
      changeReputation(s, contract.royal ? -5 : -2);
      if (s.streak < 2 || !bug("lapse-keeps-streak")) s.streak = 0;
      s.news = "lapsed";
    }
    s.contracts = s.contracts.filter(({ due }) => due >= s.day);
    postOffers(s);
    const debt = sum(s.loans.map((loan) => loan.owed));
    if (debt > 600) s.status = "bankrupt";
    else if (s.day > config.days) s.status = s.coins >= debt ? "retired" : "bankrupt";
  }

  const actions = {
    buy(s, { good, quantity }) {
      const goods = stall(s, good);
      s.coins -= goods.price * quantity;
      s.cargo[good] += quantity;
      goods.stock -= quantity;
      goods.price += quantity >> 1;
    },
    sell(s, { good, quantity }) {
      const goods = stall(s, good),
        gross = goods.price * quantity;
      s.coins += gross - (bug("tax-rounds") ? Math.round(gross / 10) : Math.floor(gross / 10));
      s.cargo[good] -= quantity;
      goods.stock = Math.min(MAX_STOCK, goods.stock + quantity);
      goods.price = Math.max(2, goods.price - (quantity >> 1));
    },
    travel(s, { town }, config) {
      s.news = "none";
      s.at = town;
      ambush(s);
      endDay(config, s);
    },
    rest(s, _command, config) {
      if (s.news === "none" || !bug("rest-keeps-news")) s.news = "none";
      endDay(config, s);
    },
    accept(s, { contract }) {
      s.contracts.push(byId(s.offers, contract));
      s.offers = s.offers.filter(({ id }) => id !== contract);
    },
    deliver(s, { contract }) {
      const { good, quantity, fee, royal } = byId(s.contracts, contract);
      // Each delivery in an unbroken run adds a twentieth to the fee, up to a quarter.
      const run = royal && bug("royal-fee-skips-streak") ? 0 : Math.min(s.streak, 5);
      s.coins += fee + Math.floor((fee * run) / 20);
      s.cargo[good] -= quantity;
      s.streak++;
      s.contracts = s.contracts.filter(({ id }) => id !== contract);
      changeReputation(s, royal ? 4 : 2);
    },
    borrow(s, { amount }) {
      s.coins += amount;
      s.loans.push({ id: s.nextId++, owed: amount + 2, due: s.day + LOAN_DAYS });
    },
    repay(s, { loan }) {
      s.coins -= byId(s.loans, loan).owed;
      s.loans = s.loans.filter(({ id }) => id !== loan);
    },
    upgrade(s, { part }) {
      s.coins -= upgradeCost(s, part);
      s.upgrades[part]++;
    },
  };

  function step(config, state, command) {
    const reason = objection(state, command);
    if (reason) throw new Refusal("invalid_command", reason);
    const s = JSON.parse(JSON.stringify(state));
    actions[command.type](s, command, config);
    return s;
  }

  return { start, step, moves };
}
