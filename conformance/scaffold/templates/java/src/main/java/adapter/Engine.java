package adapter;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The rules of one suite. Jackson reads the config {@code C}, and reads and writes the state {@code
 * S}: records suit both.
 */
interface Engine<C, S> {
  Class<C> configType();

  Class<S> stateType();

  S start(C config, JsonNode seed);

  /** Returns the next state: a new one, or the same one changed. */
  S step(C config, S state, JsonNode command);

  /** Returns null where the suite has no digest. */
  default String digest(C config, S state) {
    return null;
  }

  /** Numbers count by value, so 3.0 is an integer. */
  static boolean isIntegerIn(JsonNode value, long lowest, long highest) {
    return value.canConvertToExactIntegral()
        && value.doubleValue() >= lowest
        && value.doubleValue() <= highest;
  }
}
