/** A seed, config or command that the rules refuse. `code` and `detail` are those in the suite's RULES.md. */
export class InvalidInput extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly detail?: unknown,
  ) {
    super(message);
  }
}
