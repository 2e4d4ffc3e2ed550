// The worker's console, as lines of the form {"log":"text"}.

const TAIL_CHARACTERS = 4096;
const SENT_AT_ONCE = 100;
const MILLISECONDS_APART = 50;

/** Sends what is logged at once, since an endless loop may follow, but thins a flood out. */
export class Log {
  #send;
  #base;
  #unsent = "";
  #count = 0;
  #sentAt = 0;

  /** `base` is the project's URL, which is left out so that a stack shows the user's own paths. */
  constructor(send, base) {
    this.#send = send;
    this.#base = base;
  }

  add(...values) {
    this.#unsent = `${this.#unsent}${values.map(describe).join(" ")}\n`.slice(-TAIL_CHARACTERS);
    if (++this.#count <= SENT_AT_ONCE || Date.now() - this.#sentAt > MILLISECONDS_APART) this.#empty();
  }

  flush() {
    this.#empty();
    this.#count = 0;
  }

  #empty() {
    const log = this.#unsent.trimEnd().replaceAll(this.#base, "").toWellFormed();
    if (log) this.#send(`${JSON.stringify({ log })}\n`);
    this.#unsent = "";
    this.#sentAt = Date.now();
  }
}

function describe(value) {
  if (value instanceof Error) {
    // Firefox leaves the message out of the stack, and the harness's own frames tell the user nothing.
    const lines = `${value}\n${(value.stack ?? "").replace(`${value}`, "")}`.split("\n");
    return lines.filter((line) => line && !line.includes("/harness/")).join("\n");
  }
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value); // It holds a circle or a BigInt.
  }
}
