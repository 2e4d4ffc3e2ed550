package adapter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;

/** The generator for engines to draw from. */
final class Minstd {
  static final long MODULUS = 2_147_483_647;
  private static final long MULTIPLIER = 48_271;

  // A long, because the product needs 47 bits.
  private long state;

  Minstd(long state) {
    this.state = state;
  }

  static Minstd fromSeed(JsonNode seed) {
    if (!Engine.isIntegerIn(seed, 1, MODULUS - 1)) {
      throw new Refusal(
          "invalid_seed", "the seed must be an integer in 1.." + (MODULUS - 1) + ", not " + seed);
    }
    return new Minstd(seed.longValue());
  }

  long state() {
    return state;
  }

  int next() {
    state = state * MULTIPLIER % MODULUS;
    return (int) state;
  }

  int below(int bound) {
    return next() % bound;
  }

  void shuffle(List<?> items) {
    for (int i = items.size() - 1; i > 0; i--) {
      Collections.swap(items, i, below(i + 1));
    }
  }
}
