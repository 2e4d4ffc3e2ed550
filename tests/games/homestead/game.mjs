// A farming game: one year of crops, weather and workshops. An illegal command only sets `lastError`.
// make(fault) plants one fault.
const SEASONS = ["spring", "summer", "autumn", "winter"];
const CROPS = {
  turnip: { seed: 2, days: 2, seasons: ["spring", "autumn", "winter"] },
  wheat: { seed: 3, days: 3, seasons: ["spring", "summer", "autumn"] },
  grape: { seed: 8, days: 4, seasons: ["summer", "autumn"], regrows: 2 },
};
const PRICES = { turnip: 4, wheat: 5, grape: 7, compost: 1, flour: 16, bread: 40, wine: 45 };
const WORKSHOPS = {
  bin: { cost: 10, input: "turnip", count: 1, output: "compost", days: 1 },
  mill: { cost: 30, input: "wheat", count: 2, output: "flour", days: 2 },
  oven: { cost: 50, input: "flour", count: 2, output: "bread", days: 1 },
  cask: { cost: 60, input: "grape", count: 3, output: "wine", days: 4 },
};
const EFFORT = {
  plant: 1,
  water: 1,
  fertilize: 1,
  harvest: 1,
  build: 3,
  load: 1,
  collect: 0,
  sell: 0,
  sleep: 0,
};
const MAX_WORKSHOPS = 4,
  DAYS_TO_WITHER = 3,
  MAX_VINTAGE = 3,
  GLUT = 6;

function rand(s, n) {
  s.rng ^= s.rng << 13;
  s.rng ^= s.rng >>> 17;
  s.rng = (s.rng ^ (s.rng << 5)) >>> 0;
  return s.rng % n;
}

const byId = (list, id) => list.find((entry) => entry.id === id);
const ripe = (crop) => crop.growth >= CROPS[crop.kind].days;
const noItems = () => Object.fromEntries(Object.keys(PRICES).map((item) => [item, 0]));

function forecast(s) {
  const roll = rand(s, 10);
  if (roll < 3) return s.season === "winter" ? "frost" : "rain";
  if (roll < 5 && s.season === "summer") return "heat";
  return roll === 9 && s.season === "autumn" ? "frost" : "fair";
}

export function make(fault) {
  const bug = (name) => name === fault;

  function start(config, seed) {
    const s = {
      rng: seed >>> 0 || 1,
      status: "farming",
      day: 1,
      season: "spring",
      weather: "fair",
      nextId: 1,
      coins: config.coins,
      energy: config.energy,
      lastError: null,
      plots: [],
      workshops: [],
      barn: noItems(),
      soldToday: noItems(),
    };
    for (let i = 0; i < config.plots; i++) s.plots.push({ wet: false, rich: rand(s, 6) === 0, crop: null });
    return s;
  }

  /** The code of what is wrong with a command, or nothing if it is legal. */
  function objection(s, c) {
    if (s.status !== "farming") return "year_over";
    if (EFFORT[c.type] > s.energy) return "too_tired";
    const plot = s.plots[c.plot],
      workshop = byId(s.workshops, c.workshop);
    if ("plot" in c && !plot) return "no_such_plot";
    if ("workshop" in c && !workshop) return "no_such_workshop";
    switch (c.type) {
      case "plant":
        if (plot.crop) return "occupied";
        if (!CROPS[c.crop].seasons.includes(s.season)) return "out_of_season";
        return CROPS[c.crop].seed > s.coins ? "too_poor" : undefined;
      case "water":
        return plot.wet ? "already_done" : undefined;
      case "fertilize":
        if (plot.rich) return "already_done";
        return s.barn.compost === 0 ? "not_in_barn" : undefined;
      case "harvest":
        return plot.crop && ripe(plot.crop) ? undefined : "not_ready";
      case "build":
        if (s.workshops.length >= MAX_WORKSHOPS) return "occupied";
        return WORKSHOPS[c.kind].cost > s.coins ? "too_poor" : undefined;
      case "load": {
        const { input, count } = WORKSHOPS[workshop.kind];
        if (workshop.batch?.daysLeft > 0) return "occupied";
        if (workshop.batch && !bug("load-over-finished-batch")) return "occupied";
        return s.barn[input] < count ? "not_in_barn" : undefined;
      }
      case "collect":
        return workshop.batch?.daysLeft === 0 ? undefined : "not_ready";
      case "sell":
        return s.barn[c.item] < c.count ? "not_in_barn" : undefined;
    }
  }

  function moves(_config, s) {
    const all = [{ type: "sleep" }];
    for (const plot of s.plots.keys()) {
      for (const crop in CROPS) all.push({ type: "plant", plot, crop });
      for (const type of ["water", "fertilize", "harvest"]) all.push({ type, plot });
    }
    for (const kind in WORKSHOPS) all.push({ type: "build", kind });
    for (const { id } of s.workshops)
      all.push({ type: "load", workshop: id }, { type: "collect", workshop: id });
    for (const item in PRICES) {
      for (let count = 1; count <= Math.min(s.barn[item], 20); count++)
        all.push({ type: "sell", item, count });
    }
    return all.filter((c) => !objection(s, c));
  }

  function growOvernight(s, plot) {
    const { crop } = plot;
    if (plot.wet) {
      if (crop.thirst === 0 || !bug("water-keeps-thirst")) crop.thirst = 0;
      if (s.weather !== "frost" && !ripe(crop)) crop.growth++;
    } else {
      crop.thirst += s.weather === "heat" ? 2 : 1;
    }
    const withered = bug("wither-needs-exact-count")
      ? crop.thirst === DAYS_TO_WITHER
      : crop.thirst >= DAYS_TO_WITHER;
    if (withered || !CROPS[crop.kind].seasons.includes(s.season)) plot.crop = null;
  }

  function workOvernight(s, { kind, batch }) {
    if (batch.daysLeft > 0) {
      if (kind !== "cask" || s.weather !== "frost" || bug("cask-ignores-frost")) batch.daysLeft--;
    } else if (kind === "cask") {
      batch.vintage = Math.min(MAX_VINTAGE, batch.vintage + 1);
    }
  }

  const actions = {
    plant(s, c) {
      s.coins -= CROPS[c.crop].seed;
      s.plots[c.plot].crop = { id: s.nextId++, kind: c.crop, growth: 0, thirst: 0, harvests: 0 };
    },
    water(s, c) {
      s.plots[c.plot].wet = true;
    },
    fertilize(s, c) {
      s.barn.compost--;
      s.plots[c.plot].rich = true;
    },
    harvest(s, c) {
      const plot = s.plots[c.plot],
        { crop } = plot,
        { days, regrows } = CROPS[crop.kind];
      s.barn[crop.kind] += 2 + rand(s, 2) + (plot.rich ? 2 : 0);
      if (!(regrows && plot.rich && bug("vines-keep-soil-rich"))) plot.rich = false;
      if (regrows && ++crop.harvests < 3) crop.growth = days - regrows;
      else plot.crop = null;
    },
    build(s, { kind }) {
      s.coins -= WORKSHOPS[kind].cost;
      s.workshops.push({ id: s.nextId++, kind, batch: null });
    },
    load(s, c) {
      const workshop = byId(s.workshops, c.workshop),
        { input, count, days } = WORKSHOPS[workshop.kind];
      s.barn[input] -= count;
      workshop.batch = { daysLeft: days, vintage: 0 };
    },
    collect(s, c) {
      const workshop = byId(s.workshops, c.workshop);
      s.barn[WORKSHOPS[workshop.kind].output] += workshop.batch.vintage === MAX_VINTAGE ? 2 : 1;
      workshop.batch = null;
    },
    sell(s, { item, count }) {
      // Bread is dearer in winter, and the market pays half once it has had its fill of an item for the day.
      const scarce = item === "bread" && s.season === "winter" && !bug("no-winter-bread-price");
      const price = PRICES[item] + (scarce ? 10 : 0);
      const atFullPrice = Math.min(count, Math.max(0, GLUT - s.soldToday[item]));
      s.coins += atFullPrice * price + (count - atFullPrice) * (price >> 1);
      s.barn[item] -= count;
      s.soldToday[item] += count;
    },
    sleep(s, _command, config) {
      if (s.day === SEASONS.length * config.seasonDays) {
        s.status = s.coins >= 300 ? "prospered" : "scraped_by";
        return;
      }
      s.season = SEASONS[Math.floor(s.day++ / config.seasonDays)];
      for (const plot of s.plots) if (plot.crop) growOvernight(s, plot);
      for (const workshop of s.workshops) if (workshop.batch) workOvernight(s, workshop);
      s.weather = forecast(s);
      for (const plot of s.plots) plot.wet = s.weather === "rain";
      // Whoever works to exhaustion wakes up tired.
      s.energy = s.energy === 0 && !bug("exhaustion-forgotten") ? config.energy - 2 : config.energy;
      s.soldToday = noItems();
    },
  };

  function step(config, state, command) {
    const lastError = objection(state, command);
    if (lastError) return { ...state, lastError };
    const s = JSON.parse(JSON.stringify(state));
    if (!(s.lastError && command.type === "sleep" && bug("sleep-keeps-error"))) s.lastError = null;
    s.energy -= EFFORT[command.type];
    actions[command.type](s, command, config);
    return s;
  }

  return { start, step, moves };
}
